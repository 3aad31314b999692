import { didYouMean, isObject, quote } from '@metaledger/json';
import { Refusal } from '@metaledger/model';

/** Paths that name the entries of lists, since an index means another entry once someone else has edited the list. */

type Entries = [key: string, value: unknown][];

export interface Edit {
  op: 'set' | 'remove';
  path: string;
  value?: unknown;
  before?: string;
}

const NAMES_SHOWN = 20;
const DEEPEST = 100;

function keyOf(entry: unknown): string | undefined {
  const key = isObject(entry) ? (entry.id ?? entry.name ?? entry.field ?? entry.value) : entry;
  return typeof key === 'string' || typeof key === 'number' ? String(key) : undefined;
}

/** Nothing for a value that has no named parts. */
export function namedEntriesOf(value: unknown): Entries | undefined {
  if (!Array.isArray(value)) return isObject(value) ? Object.entries(value) : undefined;
  const keys = value.map(keyOf);
  const isNamed = !keys.includes(undefined) && new Set(keys).size === keys.length;
  return isNamed ? keys.map((key = '', at) => [key, value[at]]) : undefined;
}

/** The first key of a path. A key may hold dots, so the longest one that exists is taken. */
function step(entries: Entries, path: string, newKey?: string): { key: string; rest?: string } {
  const known = [...entries.map(([key]) => key), ...(newKey === path ? [path] : [])]
    .filter((key) => key === path || path.startsWith(`${key}.`))
    .sort((left, right) => right.length - left.length);
  const key = known[0] ?? path.split('.', 1)[0] ?? '';
  return { key, rest: key === path ? undefined : path.slice(key.length + 1) };
}

function refuse(whole: string, reason: string): never {
  throw new Refusal('INVALID_REQUEST', `The path ${quote(whole)} cannot be used. ${reason}`);
}

function absent(whole: string, key: string, entries: Entries): never {
  const names = entries.map(([name]) => name);
  const listed = names.slice(0, NAMES_SHOWN).map(quote).join(', ') + (names.length > NAMES_SHOWN ? ' and more' : '');
  return refuse(whole, `There is no ${quote(key)} there.${didYouMean(key, names)} It has ${listed || 'nothing'}.`);
}

const entriesAt = (whole: string, value: unknown): Entries =>
  namedEntriesOf(value) ??
  refuse(
    whole,
    `It leads into ${Array.isArray(value) ? 'a list whose entries have no names of their own' : 'a plain value'}, which is read and set only as a whole.`,
  );

export function partAt(value: unknown, path: string, whole = path): unknown {
  const entries = entriesAt(whole, value);
  const { key, rest } = step(entries, path);
  const [, part] = entries.find(([name]) => name === key) ?? absent(whole, key, entries);
  return rest === undefined ? part : partAt(part, rest, whole);
}

/** A finding's path, with names in place of the indexes that have one. */
export function namedPath(body: unknown, path: string): string {
  let value = body;
  const named = (segment: string): string => {
    const entries = namedEntriesOf(value);
    const entry = Array.isArray(value) ? entries?.[Number(segment)] : entries?.find(([key]) => key === segment);
    value = entry?.[1];
    return entry?.[0] ?? segment;
  };
  return path.split('.').map(named).join('.');
}

/** A copy with one edit. All but the last key of its path must exist, so that a misspelling is not taken for a new part. */
export function edited(value: unknown, edit: Edit, path = edit.path): unknown {
  const { op, path: whole, before } = edit;
  if (path.split('.').length > DEEPEST) refuse(whole, 'It is too long.');
  if (op === 'set' && edit.value === undefined) refuse(whole, '"set" needs a "value".');
  const [entries, isList] = [entriesAt(whole, value), Array.isArray(value)];
  const { key, rest } = step(entries, path, isList && op === 'set' ? keyOf(edit.value) : undefined);
  const at = entries.findIndex(([name]) => name === key);
  if (rest !== undefined) {
    const [, part] = entries[at] ?? absent(whole, key, entries);
    entries[at] = [key, edited(part, edit, rest)];
  } else if (op === 'remove') {
    if (at < 0) absent(whole, key, entries);
    entries.splice(at, 1);
  } else {
    const ownKey = isList ? keyOf(edit.value) : key;
    if (ownKey !== key) {
      if (at < 0 && (ownKey !== undefined || /^\d+$/.test(key))) absent(whole, key, entries);
      if (ownKey === undefined) refuse(whole, `Give the value ${quote(key)} as its "id", "name", "field" or "value".`);
      if (entries.some(([name]) => name === ownKey)) refuse(whole, `The list has ${quote(ownKey)} already.`);
    }
    if (at >= 0) entries.splice(at, 1);
    const place =
      before === undefined ? (at < 0 ? entries.length : at) : entries.findIndex(([name]) => name === before);
    if (place < 0) absent(whole, before ?? '', entries);
    entries.splice(place, 0, [key, edit.value]);
  }
  return isList ? entries.map(([, entry]) => entry) : Object.fromEntries(entries);
}
