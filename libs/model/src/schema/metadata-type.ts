import type { z } from 'zod';
import type { HostFunctions } from '@metaledger/expressions';
import type { JsonObject } from '@metaledger/json';
import type { Flaw, FlawDetail } from '../findings/finding';
import type { Reader } from '../references/reader';
import type { Need, Resolve } from '../references/reference';
import type { PartKind } from './parts';

/** Everything that the gate knows about a type. The methods are given only bodies that passed the schema. */
export interface MetadataType<Body = unknown> {
  readonly name: string;
  readonly label?: string;
  readonly schema: z.ZodType<Body>;
  /** Whether an organization may have items of its own, which replace the environment's of the same name. */
  readonly perOrganization?: boolean;
  /** Set for objects and extensions. An organization may have its own, but they replace nothing. */
  readonly isSchema?: boolean;
  /** Set for a type that describes behaviour, which this service checks and serves but does not carry out. */
  readonly isNotRun?: boolean;
  /** Set for objects. Extensions add to them, and the environment's hides an organization's of the same name. */
  readonly isExtensible?: boolean;
  /** Set for a type whose items only those may see who may read datasources. */
  readonly isRestricted?: boolean;
  /** Set if an item has a table or a file, which stays with it through a rename. */
  readonly hasStorage?: boolean;
  /** Its parts that have names of their own, and can be renamed. */
  readonly parts?: readonly PartKind[];
  /** For objects and extensions, the functions that the host has added to their expressions. */
  readonly functions?: HostFunctions;
  /** Names that a route uses. */
  readonly reservedNames?: readonly string[];
  /** The name of an item in a bundle that gives it none. The body need not have its shape. */
  impliedName?(body: JsonObject, packageName?: string): unknown;
  /** The name of the object that a body adds to. The body need not have its shape. */
  extends?(body: JsonObject): string | undefined;
  /** For a type whose definitions in code may hold credentials: what is served and recorded of them. */
  withoutCredentials?(body: JsonObject): JsonObject;
  /** The reference to the sealed secret that a body names. */
  secretOf?(body: JsonObject): string | undefined;
  /** A body as the host's own code is given it. */
  parsed?(body: JsonObject): unknown;
  /** Picks among several shapes, for sharper findings than a union gives. */
  schemaFor?(body: JsonObject): z.ZodType;
  /** Finds all that a body names. It is also given bodies that do not fit the schema. */
  readonly references?: Reader;
  /** Takes the place of `references` for a body that is stored. */
  readonly storedReferences?: Reader;
  /** What can still be looked at in a body that does not fit the schema. */
  salvage?(body: JsonObject): JsonObject | undefined;
  /** Rules that need no other item. */
  inspect?(body: Body, stored: boolean): Flaw[];
  lacks?(body: Body, need: Need, resolve: Resolve): FlawDetail | undefined;
  /** All that `lacks` and other items' `check`s look at. While it stays the same, no dependant is judged again. */
  surface?(body: Body): unknown;
  /** Whether a name that no item defines resolves all the same. */
  providedByHost?(name: string): boolean;
  /** The items that a container yields, by name. Undefined for an ordinary item. */
  entries?(body: Body): Map<string, JsonObject> | undefined;
  /** What a change would destroy: an error needs force, a warning is advice. `after` is undefined for a deletion. */
  losses?(before: Body, after: Body | undefined): Flaw[];
  /** Keys whose order is part of the meaning. */
  ordering?(body: Body): string[];
  /** The body that a rollback writes, given the old one and the one that it replaces. */
  restore?(old: Body, current: Body): JsonObject;
}
