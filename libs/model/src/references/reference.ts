import type { Range } from '@metaledger/expressions';
import type { JsonObject } from '@metaledger/json';
import type { FlawDetail, Severity } from '../findings/finding';
import { LIMITS } from '../limits';

/** Something that a holder needs its target to offer. The name of a field may be a dotted path through lookups. */
export type Need =
  | { kind: 'field' | 'dimension' | 'measure'; name: string }
  /** A dimension or a measure; a dimension or a field. */
  | { kind: 'member' | 'filterable'; name: string }
  /** A field in an expression, where a path may go on into a JSON value. */
  | { kind: 'value'; name: string }
  | { kind: 'option'; name: string; value: string };

/** Gives the body of another item, if it exists and has enough of its shape to be looked at. */
export type Resolve = (type: string, name: string) => JsonObject | undefined;

export interface Reference {
  /** Where the reference stands in the holder's body, dotted. */
  path: string;
  /** Set when the name is in the last key of the path, and not in the value there. */
  isKey?: boolean;
  /** Where each segment of the name stands in that text, if the name is only a part of it. */
  ranges?: readonly Range[];
  rule: string;
  target: { type: string; name: string };
  severity?: Severity;
  /** The text may mean something else. It is no finding that it names nothing, but it is one to take its target away. */
  isGuess?: boolean;
  /** With a need, only the need is judged. A plain reference beside it reports a missing target, once. */
  need?: Need;
  /** Takes the place of `need` for a rule that looks at the target's body itself. */
  check?(target: JsonObject, resolve: Resolve): FlawDetail | undefined;
  /** What to do if the target is missing. */
  hint?: string;
  refusesDraft?: boolean;
  pathInTarget?: string;
  /** The references of other items that reach the target through this one listen to this topic. */
  relays?: string;
  /** Topics for the items that this reference passes through on the way to what it needs. */
  listens?: string[];
}

export const lookupTopic = (field: string): string => `lookup:${field}`;

export const datasetObjectTopic = (dataset: string): string => `object-of:${dataset}`;

/** The lookups that a dotted field path crosses. */
export const lookupsCrossed = (field: string): string[] =>
  field.includes('.') ? field.split('.', LIMITS.pathSegments).slice(0, -1).map(lookupTopic) : [];
