import type { HostFunctions } from '@metaledger/expressions';
import { dotted, isObject, type JsonObject, nameAt, words } from '@metaledger/json';
import type { Flaw, Severity } from '../findings/finding';
import type { Reference } from './reference';

/**
 * A type lists its references as a tree of readers that mirrors its bodies. A reader passes over what does not have
 * the form that it expects, so it can be given an open part of a body, or a body with faults.
 */
export type Reader = (place: Place) => void;

export interface Place {
  value: unknown;
  path: string;
  /** The last key of the path. */
  key: string;
  /** Set when `value` is that key. */
  isKey?: boolean;
  /** Set when `value` is a part of the text at the path: where it starts there. */
  offset?: number;
  setting: Setting;
  found: { references: Reference[]; flaws: Flaw[] };
}

/** What the names at a place belong to, and how a broken one is reported. */
export interface Setting {
  object?: string;
  /** With a dataset, a field is one of the dataset's object. */
  dataset?: string;
  /** The object behind each variable of an expression or a template, beside `record` and `previous`. */
  variables?: Readonly<Record<string, string | undefined>>;
  /** Set in an extension, whose `parent` is the master of the object that it extends. */
  isExtension?: boolean;
  /** Set in a page, where a name in braces may be one of its variables. */
  hasOwnVariables?: boolean;
  /** The functions that the host has added to expressions. */
  functions?: HostFunctions;
  /** Set inside a rule that records are held to: what tells it from the object's other rules. */
  recordRule?: string;
  /** The rule for a field that is not there. */
  rule: string;
  severity?: Severity;
  isGuess?: boolean;
}

export function readReferences(reader: Reader | undefined, value: unknown, functions?: HostFunctions): Place['found'] {
  const found = { references: [], flaws: [] };
  reader?.({ value, path: '', key: '', setting: { rule: 'field-reference-unknown', functions }, found });
  return found;
}

export const child = ({ path, setting, found }: Place, key: string, value: unknown): Place => ({
  value,
  path: dotted(path, key),
  key,
  setting,
  found,
});

/** A part of the text at a place. */
export const part = (place: Place, value: string, start: number): Place => ({
  ...place,
  value,
  offset: (place.offset ?? 0) + start,
});

/** Reads the named keys of a map. One entry may name several, with spaces between them. */
export function keys(readers: Readonly<Record<string, Reader>>): Reader {
  const entries = Object.entries(readers).flatMap(([names, read]) => words(names).map((key) => ({ key, read })));
  const named = new Set(entries.map(({ key }) => key));
  const hasAny = (value: JsonObject): boolean => {
    for (const key in value) if (named.has(key)) return true;
    return false;
  };
  return (place) => {
    const { value } = place;
    // Most maps have few keys and none of these, and asking a map for a key that it lacks is slow.
    if (!isObject(value) || !hasAny(value)) return;
    for (const { key, read } of entries) if (value[key] !== undefined) read(child(place, key, value[key]));
  };
}

/** Reads each entry of a list or a map. */
export const each =
  (read: Reader): Reader =>
  (place) => {
    const { value } = place;
    if (typeof value !== 'object' || value === null) return;
    for (const key in value) read(child(place, key, (value as JsonObject)[key]));
  };

/** Reads the key under which a place stands. */
export const itsKey =
  (read: Reader): Reader =>
  (place) =>
    read({ ...place, value: place.key, isKey: true });

export const oneOrMany =
  (read: Reader): Reader =>
  (place) =>
    (Array.isArray(place.value) ? each(read) : read)(place);

export const all =
  (...readers: readonly Reader[]): Reader =>
  (place) => {
    for (const read of readers) read(place);
  };

/** Chooses a reader by what stands at the place. */
export const choose =
  (pick: (value: unknown, place: Place) => Reader | false | undefined): Reader =>
  (place) => {
    const read = pick(place.value, place);
    if (read) read(place);
  };

/** Changes the setting for all that `read` reads. */
export const within =
  (change: Partial<Setting> | ((value: unknown, place: Place) => Partial<Setting>), read: Reader): Reader =>
  (place) => {
    const changed = typeof change === 'function' ? change(place.value, place) : change;
    // A spread that adds keys takes V8 several microseconds.
    read({ ...place, setting: Object.assign({}, place.setting, changed) });
  };

/** The fields inside belong to the object that is named under the first of these paths that has a name. */
export const ofObjectAt = (paths: string, read: Reader): Reader =>
  within(
    (value) => ({
      object: words(paths)
        .map((path) => nameAt(value, path))
        .find(Boolean),
      dataset: undefined,
    }),
    read,
  );

export const ofDatasetAt = (path: string, read: Reader): Reader =>
  within((value, { setting }) => ({ dataset: nameAt(value, path) ?? setting.dataset, object: undefined }), read);

/** For names without which the holder only degrades. */
export const warning = (read: Reader): Reader => within({ severity: 'warning' }, read);

/** For names that may also be built in, or mean something else. */
export const guess = (read: Reader): Reader => within({ severity: 'warning', isGuess: true }, read);

/** For a rule that makes its references itself. */
export const listed =
  (list: (body: never) => Reference[]): Reader =>
  ({ value, found }) => {
    for (const reference of list(value as never)) found.references.push(reference);
  };
