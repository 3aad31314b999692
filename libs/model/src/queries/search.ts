import { fitsDouble, foldCase, isDecimal, isObject, own, quote, words } from '@metaledger/json';
import type { Field } from '../fields/field';
import { isConcealed, isLookup } from '../fields/field-paths';
import { hasChoices, valueKindOf } from '../fields/field-values';
import { datasourceOf, type ObjectBody } from '../fields/object-shape';
import { isStorable } from './operands';
import { likeText } from './operators';
import type { Rows } from './planner';
import { type Condition, either, every, fieldLike, type Value } from './query';
import { NotQueryable, type QuerySetting } from './setting';

const MOST_WORDS = 16;
/** Words times fields. */
const MOST_MATCHES = 3000;

const TEXT_TYPES = words('text textarea email url phone markdown html richtext code autonumber');

function searchedFields({ searchableFields = [], fields }: ObjectBody): string[] {
  const namesOf = (isWanted: (field: Field) => boolean): string[] =>
    Object.entries(fields).flatMap(([name, field]) => (isWanted(field) ? name : []));
  const marked = namesOf(({ searchable }) => searchable === true);
  const names =
    [searchableFields, marked].find(({ length }) => length > 0) ?? namesOf(({ type }) => TEXT_TYPES.includes(type));
  return names.filter((name) => !isConcealed(own(fields, name) ?? { type: 'text' }));
}

/** Every word of the text must be in one of the fields, in any case. */
export function searchOf(rows: Rows, setting: QuerySetting, text: string, only?: readonly string[]): Condition {
  const sought = [...new Set(text.split(/\s+/).filter(Boolean))];
  if (sought.length === 0) return every();
  const paths = only?.length ? [...new Set(only)] : searchedFields(rows.object);
  if (paths.length === 0) throw new NotQueryable(`${quote(rows.object.name)} has no text field to search.`);
  if (sought.length > MOST_WORDS || sought.length * paths.length > MOST_MATCHES || !isStorable(text))
    throw new NotQueryable(
      `A search has ${MOST_WORDS} words at most, and no NUL. Words times fields may be ${MOST_MATCHES}.`,
    );
  const values = paths.map((path) => shownFor(rows, setting, path));
  return every(...sought.map((word) => either(...values.map((value) => holding(value, word)))));
}

/** People know a lookup by its record's name. */
function shownFor(rows: Rows, setting: QuerySetting, path: string): Value {
  const value = rows.valueAt(path);
  const field = fieldLike(value);
  const target =
    isLookup(field) && valueKindOf(field) === 'text' ? setting.objectNamed(field.reference, true) : undefined;
  const name = target?.nameField ?? target?.displayNameField ?? (own(target?.fields, 'name') && 'name');
  return target && name && datasourceOf(target) === datasourceOf(rows.object) ? rows.valueAt(`${path}.${name}`) : value;
}

function holding(value: Value, word: string): Condition {
  const field = fieldLike(value);
  const kind = valueKindOf(field);
  if (hasChoices(field)) {
    const has = (text: unknown): boolean =>
      isObject(text) ? Object.values(text).some(has) : foldCase(String(text)).includes(foldCase(word));
    const operands = (field.options ?? [])
      .filter((option) => has(option.label) || has(option.value))
      .map((option) => option.value);
    return operands.length === 0 ? either() : { kind: kind === 'texts' ? 'member' : 'among', value, operands };
  }
  if (kind === 'text' || kind === 'texts')
    return { kind: 'like', value, pattern: `%${likeText(word)}%`, ignoresCase: true };
  const isAmount = kind === 'number' && isDecimal(word) && fitsDouble(word);
  return isAmount ? { kind: 'among', value, operands: [Number(word)] } : either();
}
