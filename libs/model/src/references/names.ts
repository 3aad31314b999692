import type { Range } from '@metaledger/expressions';
import { isObject } from '@metaledger/json';
import { LIMITS } from '../limits';
import { all, choose, each, guess, itsKey, keys, oneOrMany, part, type Place, type Reader, warning } from './reader';
import { datasetObjectTopic, lookupsCrossed, type Need, type Reference } from './reference';

/** Readers of the places where one name stands. */

function segmentRanges(name: string, offset: number): Range[] {
  let start = offset;
  return name.split('.', LIMITS.pathSegments + 1).map((segment) => ({ start, end: (start += segment.length + 1) - 1 }));
}

/** Adds a reference that stands at a place. */
export function refer(place: Place, reference: Pick<Reference, 'rule' | 'target'> & Partial<Reference>): void {
  const { path, isKey, offset, value, setting } = place;
  const ranges = offset === undefined ? undefined : segmentRanges(String(value), offset);
  place.found.references.push({
    path,
    isKey,
    ranges,
    severity: setting.severity,
    isGuess: setting.isGuess,
    ...reference,
  });
}

export const named =
  (read: (name: string, place: Place) => void): Reader =>
  (place) => {
    if (typeof place.value === 'string' && place.value !== '') read(place.value, place);
  };

export const item = (type: string, rule = `${type}-reference-unknown`): Reader =>
  named((name, place) => refer(place, { rule, target: { type, name } }));

export const objectName = item('object');

/** Passes over a name that is worked out when the item runs, such as `{target}`, and over the wildcard. */
export const staticName = (read: Reader): Reader => choose((value) => !/[{$*]/.test(String(value)) && read);

/** A field of the setting's object, or of its dataset's. */
export function referToField(place: Place, need: Need, more?: Partial<Reference>): void {
  const { object, dataset, rule } = place.setting;
  const listens = lookupsCrossed(need.name);
  if (dataset !== undefined) listens.push(datasetObjectTopic(dataset));
  const [type, name] = dataset === undefined ? ['object', object] : ['dataset', dataset];
  if (name !== undefined) refer(place, { rule, target: { type, name }, need, listens, ...more });
}

export const fieldName = named((name, place) => referToField(place, { kind: 'field', name }));

/** A dimension of the dataset, or else a field of its object. */
export const filterableName = named((name, place) => referToField(place, { kind: 'filterable', name }));

/** A field's name, or a map that has it. */
export const fieldEntry = choose((value) => {
  if (!isObject(value)) return fieldName;
  return value.field === undefined ? BY_NAME : BY_FIELD;
});
const [BY_NAME, BY_FIELD] = [keys({ name: fieldName }), keys({ field: fieldName })];

/** A value that must be among a field's options, if it has any. Tokens such as `{today}` are passed over. */
export const optionOf = (field: string | undefined): Reader =>
  oneOrMany((place) => {
    const { value } = place;
    if (field === undefined || (typeof value !== 'number' && (typeof value !== 'string' || !/^[^{$]/.test(value))))
      return;
    referToField(place, { kind: 'option', name: field, value: String(value) }, { rule: 'option-unknown' });
  });

/** A map from fields to the values that they are given. */
export const fieldValues = each(all(itsKey(fieldName), warning(choose((_, { key }) => optionOf(key)))));

export const datasetMember = (kind: 'dimension' | 'measure' | 'member', rule: string): Reader =>
  named((name, place) => {
    const { dataset } = place.setting;
    if (dataset !== undefined) refer(place, { rule, target: { type: 'dataset', name: dataset }, need: { kind, name } });
  });

/** An action may also be built in, or stand inside its object. */
export const actionName = guess(item('action'));

/** Positions may also be made in the host platform. */
export const positionName = guess(item('position'));

/** The value of `requiredPermissions`: capabilities, or a list of them for each operation. They may be built in. */
export const capabilityNames = guess(each(oneOrMany(item('capability'))));

/** A view of the setting's object, by its key or by its whole name. It may also stand inside that object. */
export const viewName = guess(
  named((key, place) => {
    const { object } = place.setting;
    const name = key.includes('.') || object === undefined ? key : `${object}.${key}`;
    refer(place, { rule: 'view-reference-unknown', target: { type: 'view', name } });
  }),
);

/** Reads each match of a pattern's last group in a text. The pattern needs the flags `d` and `g`. */
export const matches = (pattern: RegExp, read: Reader): Reader =>
  named((text, place) => {
    for (const match of text.matchAll(pattern)) read(part(place, match.at(-1) ?? '', match.indices?.at(-1)?.[0] ?? 0));
  });

/** A text with fields in braces, such as `{code}: {record.title}`. */
export const fieldTemplate = matches(/\{\s*(?:record\.)?([a-z_][\w.]*)\s*\}/dg, fieldName);

/** Each word of a text in another language, such as SQL, that could be a field. Quoted texts are passed over. */
export const fieldWords = guess(matches(/'[^']*'|(?<![\w.'"{$])([a-z_]\w*)(?![\w.('"])/dg, fieldName));
