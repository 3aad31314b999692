import type { ItemRef, Json } from './api/replies';

const READ_ONLY_KEYS = ['_packageId', '_provenance', '_diagnostics', '_draft', '_fieldSources'];

export const isJson = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A body as its author wrote it, without the keys that reads add. */
export const authored = (body: Json): Json =>
  Object.fromEntries(Object.entries(body).filter(([key]) => !READ_ONLY_KEYS.includes(key)));

export const sourceOf = (body: Json | undefined): string => (body ? JSON.stringify(authored(body), null, 2) : '');

/** Deep equality that ignores the order of keys. */
export function isSame(one: unknown, other: unknown): boolean {
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return one === other;
  const [left, right] = [Object.entries(one), new Map(Object.entries(other))];
  return left.length === right.size && left.every(([key, value]) => isSame(value, right.get(key)));
}

/** A label may be a map of locales. */
export function labelOf(label: unknown): string | undefined {
  const text = isJson(label) ? (label.en ?? Object.values(label)[0]) : label;
  return typeof text === 'string' && text !== '' ? text : undefined;
}

/** `email_template` and `publishDrafts` as "Email template" and "Publish drafts". */
export const words = (identifier: string): string =>
  identifier
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .toLowerCase()
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/\b(api|url|ssl)\b/gi, (acronym) => acronym.toUpperCase());

export const numeral = (count: number): string => count.toLocaleString('en');

export const counted = (count: number, noun: string): string => `${numeral(count)} ${noun}${count === 1 ? '' : 's'}`;

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const shortHash = (hash: string): string => hash.replace('sha256:', '').slice(0, 10);

export const keyOf = ({ organizationId, type, name }: ItemRef): string => `${organizationId ?? ''}/${type}/${name}`;

export const sameName = (one: ItemRef, other: ItemRef): boolean => one.type === other.type && one.name === other.name;

export function dateAndTime(iso: string): string {
  const date = new Date(iso);
  return Number.isNaN(date.getTime())
    ? iso
    : date.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
}

/** An ISO time as a `datetime-local` input wants it, and back. */
export function toLocalInput(iso: string | undefined): string {
  const date = new Date(iso ?? NaN);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** A time that is shown to the minute or the second lasts that long. `lastsMs` asks for its end. */
export function fromLocalInput(text: string, lastsMs = 1): string | undefined {
  const date = new Date(new Date(text).getTime() + lastsMs - 1);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

export function groupBy<Row>(rows: readonly Row[], keyFor: (row: Row) => string): [Row, ...Row[]][] {
  const groups = new Map<string, [Row, ...Row[]]>();
  for (const row of rows) {
    const group = groups.get(keyFor(row));
    if (group) group.push(row);
    else groups.set(keyFor(row), [row]);
  }
  return [...groups.values()];
}

/** A part of a body that should be an object, or a list of objects. Text that is being typed may hold anything there. */
export const objectIn = (value: unknown): Json => (isJson(value) ? value : {});

export const objectsIn = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isJson) : []);

export const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
