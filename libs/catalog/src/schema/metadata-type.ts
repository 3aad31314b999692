import type { z } from 'zod';
import type { Flaw, FlawDetail, Severity } from '../finding';
import type { JsonObject } from '../json/json';

/** Something that a holder needs its target to offer: a field, a measure, a dimension. */
export interface Need {
  kind: string;
  name: string;
}

export interface Reference {
  /** Where the reference stands in the holder's body, dotted. */
  path: string;
  rule: string;
  target: { type: string; name: string };
  severity?: Severity;
  /** With a need, only the need is judged. A plain reference beside it reports a missing target, once. */
  need?: Need;
  /** Takes the place of `need` for a rule that looks at the target's body itself. */
  check?(target: JsonObject): FlawDetail | undefined;
  /** What to do if the target is missing. */
  hint?: string;
  refusesDraft?: boolean;
  pathInTarget?: string;
  /** The references of other items that reach the target through this one listen to this topic. */
  relays?: string;
  /** Topics for the items that this reference passes through on the way to what it needs. */
  listens?: string[];
}

/** Asks another item whether it meets a need. If that item is missing, another rule reports it. */
export type Probe = (type: string, name: string, need: Need) => FlawDetail | undefined;

/** Everything that the gate knows about a type. The methods are given only bodies that passed the schema. */
export interface MetadataType<Body = unknown> {
  readonly name: string;
  readonly label?: string;
  readonly schema: z.ZodType<Body>;
  /** Whether an organization may have an item of its own. */
  readonly perOrganization?: boolean;
  readonly codeOnly?: boolean;
  /** Picks among several shapes, for sharper findings than a union gives. */
  schemaFor?(body: JsonObject): z.ZodType;
  references?(body: Body): Reference[];
  /** Rules that need no other item. */
  inspect?(body: Body, stored: boolean): Flaw[];
  lacks?(body: Body, need: Need, probe: Probe): FlawDetail | undefined;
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
