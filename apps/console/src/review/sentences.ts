import type { ItemChange, Json } from '../api/replies';
import { valueAt } from '../code/text-edits';
import { clipped, labelOf, objectIn, textIn, words } from '../format';
import { inBrief } from '../ui/in-brief';
import { rightsInWords } from './rights';

type Said = Pick<ItemChange, 'type' | 'name' | 'action' | 'renamedFrom' | 'renamed' | 'added' | 'removed' | 'changed'>;

/** What a key's entries are called. */
const PARTS = new Map(
  Object.entries({
    fields: 'field',
    validations: 'validation',
    indexes: 'index',
    options: 'option',
    dimensions: 'dimension',
    measures: 'measure',
    widgets: 'widget',
    values: 'measure',
    columns: 'column',
    listViews: 'list view',
    formViews: 'form view',
    globalFilters: 'filter',
    rowLevelSecurity: 'row rule',
    objects: 'grant on',
    actions: 'action',
  }),
);

const KEYS = new Map(
  Object.entries({ expression: 'formula', reference: 'target', _packageId: 'package', summaryOperations: 'summary' }),
);

const keyInWords = (key: string): string => KEYS.get(key) ?? words(key).toLowerCase();

const valueInWords = (value: unknown): string =>
  typeof value === 'string' ? `“${clipped(value, 80)}”` : inBrief(value ?? 'none', 80);

function nameOfPart(key: string, part: unknown): string {
  const { label, title, name, id, field } = objectIn(part);
  const own = labelOf(label) ?? labelOf(title) ?? textIn(name ?? id ?? field ?? part);
  // A list gives only a place, which people count from 1.
  return own ?? (/^\d+$/.test(key) ? `number ${Number(key) + 1}` : words(key));
}

/** The item that the sentences are about: what it is called, and its new body if that is known. */
interface Subject {
  name: string;
  body?: Json;
}

/** A path from its end back to the item, as in "the label of the field Tier of Account". */
function placeOf(steps: readonly string[], item: Subject): string {
  if (steps.length === 0) return item.name;
  const [list = '', key = ''] = steps.slice(-2);
  const kind = steps.length > 1 ? PARTS.get(list) : undefined;
  if (kind) return `the ${kind} ${nameOfPart(key, valueAt(item.body, steps))} of ${placeOf(steps.slice(0, -2), item)}`;
  const last = steps.at(-1) ?? '';
  const rest = placeOf(steps.slice(0, -1), item);
  return last === 'config' || last === 'source'
    ? rest
    : `the ${/^\d+$/.test(last) ? `entry ${Number(last) + 1}` : keyInWords(last)} of ${rest}`;
}

function partInWords(kind: string, key: string, part: unknown): string {
  const { required, unique, type, reference } = objectIn(part);
  const target = typeof reference === 'string' ? ` to ${words(reference)}` : '';
  const traits = kind === 'field' ? [required === true && 'required', Boolean(unique) && 'unique'] : [];
  const ofType =
    kind === 'field' && typeof type === 'string' && type !== 'text' ? ` (${words(type).toLowerCase()}${target})` : '';
  const grants =
    kind === 'grant on'
      ? Object.entries(objectIn(part)).flatMap(([right, isOn]) =>
          isOn === true ? keyInWords(right.replace('allow', '')) : [],
        )
      : [];
  return `the ${[...traits, kind].filter(Boolean).join(' ')} ${nameOfPart(key, part)}${ofType}${grants.length > 0 ? ` (${grants.join(', ')})` : ''}`;
}

function addedOrRemoved(isAdded: boolean, steps: string[], value: unknown, item: Subject): string[] {
  const last = steps.at(-1) ?? '';
  const kind = PARTS.get(steps.at(-2) ?? '');
  const [verb, preposition] = isAdded ? ['Adds', 'to'] : ['Removes', 'from'];
  if (kind) return [`${verb} ${partInWords(kind, last, value)} ${preposition} ${placeOf(steps.slice(0, -2), item)}`];
  if ((PARTS.has(last) || last === 'config') && typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([key, part]) => addedOrRemoved(isAdded, [...steps, key], part, item));
  return changedValue(steps, isAdded ? undefined : value, isAdded ? value : undefined, item);
}

function changedValue(steps: string[], from: unknown, to: unknown, item: Subject): string[] {
  const [last = '', owner] = [steps.at(-1), placeOf(steps.slice(0, -1), item)];
  if (Array.isArray(from) && Array.isArray(to)) return [`Changes the order of ${placeOf(steps, item)}`];
  if (['required', 'unique', 'hidden', 'readonly'].includes(last) && Boolean(from) !== Boolean(to))
    return [`Makes ${owner} ${to ? '' : 'no longer '}${last === 'readonly' ? 'read-only' : last}`];
  if (to === undefined) return [`Clears ${placeOf(steps, item)}`];
  if (from === undefined) return [`Sets ${placeOf(steps, item)} to ${valueInWords(to)}`];
  return [`Changes ${placeOf(steps, item)} from ${valueInWords(from)} to ${valueInWords(to)}`];
}

/** What happens to an item, a sentence for each difference. */
export function sentencesOf(
  { type, name, action, renamedFrom, renamed = [], added, removed, changed }: Said,
  body?: Json,
): string[] {
  const given = (key: string): string | undefined => labelOf(added.find(({ path }) => path === key)?.value);
  const kind = words(type.replace(/^_/, '')).toLowerCase();
  const item = (action === 'create' ? given('label') : undefined) ?? words(given('extend') ?? name);
  if (action === 'delete') return [`Deletes the ${kind} ${item}.`];
  const subject = { name: item, body };
  const ofRights = (path: string, from: unknown, to: unknown): string[] | undefined =>
    type === 'permission' ? rightsInWords(item, path, from, to) : undefined;
  const isNews = ({ path }: { path: string }): boolean =>
    path !== 'name' && !path.endsWith('renamedFrom') && !(action === 'create' && ['label', 'extend'].includes(path));
  return [
    ...(action === 'create' ? [type === 'object_extension' ? `Extends ${item}` : `Creates the ${kind} ${item}`] : []),
    ...(renamedFrom === undefined ? [] : [`Renames the ${kind} ${renamedFrom} to ${name}`]),
    ...renamed.map(({ part, from, to }) => `Renames the ${part} ${from} of ${item} to ${to}`),
    ...added
      .filter(isNews)
      .flatMap(
        ({ path, value }) => ofRights(path, undefined, value) ?? addedOrRemoved(true, path.split('.'), value, subject),
      ),
    ...removed
      .filter(isNews)
      .flatMap(
        ({ path, value }) => ofRights(path, value, undefined) ?? addedOrRemoved(false, path.split('.'), value, subject),
      ),
    ...changed
      .filter(isNews)
      .flatMap(({ path, from, to }) => ofRights(path, from, to) ?? changedValue(path.split('.'), from, to, subject)),
  ].map((sentence) => `${sentence}.`);
}
