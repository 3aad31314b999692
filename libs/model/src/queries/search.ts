import { asText } from '@metaledger/expressions';
import { fitsDouble, foldCase, isDecimal, isObject, nameAt, own, quote, words } from '@metaledger/json';
import type { Field } from '../fields/field';
import { isConcealed, isLookup } from '../fields/field-paths';
import { hasChoices, valueKindOf } from '../fields/field-values';
import { datasourceOf, type ObjectBody } from '../fields/object-shape';
import { sourceOf } from '../fields/tenancy';
import { isStorable } from './operands';
import { likeText } from './operators';
import type { Rows } from './planner';
import { type Condition, either, every, fieldLike, type Value } from './query';
import { NotQueryable, type QuerySetting } from './setting';

const MOST_WORDS = 16;
const LONGEST = 1000;
/** Words times fields. */
const MOST_MATCHES = 3000;

const TEXT_TYPES = words('text textarea email url phone markdown html richtext code autonumber');

/** An organization's marks add to the environment's choice, and do not replace it. */
function searchedFields(object: ObjectBody): string[] {
  const { searchableFields = [], fields } = object;
  const namesOf = (isWanted: (field: Field) => boolean): string[] =>
    Object.entries(fields).flatMap(([name, field]) => (isWanted(field) ? name : []));
  const marked = namesOf(({ searchable }) => searchable === true);
  const common = marked.filter((name) => sourceOf(object, name)?.organizationId === undefined);
  const chosen =
    [searchableFields, common].find(({ length }) => length > 0) ?? namesOf(({ type }) => TEXT_TYPES.includes(type));
  const names = new Set([...chosen, ...marked.filter((name) => !common.includes(name))]);
  return [...names].filter((name) => !isConcealed(own(fields, name) ?? { type: 'text' }));
}

/** Every word of the text must be in one of the fields, in any case. */
export function searchOf(rows: Rows, setting: QuerySetting, text: string, only?: readonly string[]): Condition {
  if (text.length > LONGEST) throw new NotQueryable(`A search has ${LONGEST} characters at most.`);
  const sought = [...new Set(text.split(/\s+/).filter(Boolean))];
  if (sought.length === 0) return every();
  const isShown = (name: string): boolean => !setting.isHidden?.(rows.object, name);
  const paths = only?.length ? [...new Set(only)] : searchedFields(rows.object).filter(isShown);
  if (paths.length === 0) throw new NotQueryable(`${quote(rows.object.name)} has no text field to search.`);
  if (sought.length > MOST_WORDS || sought.length * paths.length > MOST_MATCHES || !isStorable(text))
    throw new NotQueryable(
      `A search has ${MOST_WORDS} words at most, and no NUL. Words times fields may be ${MOST_MATCHES}.`,
    );
  const values = paths.map((path) => shownFor(rows, setting, path));
  return every(...sought.map((word) => either(...values.map((value) => holding(value, word)))));
}

/** People know a lookup by its record's name. Where they cannot read that, they have only its id. */
function shownFor(rows: Rows, setting: QuerySetting, path: string): Value {
  const value = rows.valueAt(path);
  const field = fieldLike(value);
  const isFollowed = isLookup(field) && valueKindOf(field) === 'text' && setting.mayRead?.(field.reference);
  const target = isFollowed ? setting.objectNamed(field.reference, true) : undefined;
  if (!target || datasourceOf(target) !== datasourceOf(rows.object)) return value;
  const name = nameFieldOf(field, target, (one) => setting.isHidden?.(target, one));
  return name === undefined ? value : rows.valueAt(`${path}.${name}`);
}

const foldedOptions = new WeakMap<Field, [value: unknown, text: string][]>();

function optionsWith(field: Field, word: string): unknown[] {
  const options =
    foldedOptions.get(field) ??
    (field.options ?? []).map(({ value, label }): [unknown, string] => [
      value,
      foldCase([asText(value), ...(isObject(label) ? Object.values(label) : [label])].join(' ')),
    ]);
  foldedOptions.set(field, options);
  const folded = foldCase(word);
  return options.flatMap(([value, text]) => (text.includes(folded) ? [value] : []));
}

function holding(value: Value, word: string): Condition {
  const field = fieldLike(value);
  const kind = valueKindOf(field);
  if (hasChoices(field)) {
    const operands = optionsWith(field, word);
    return operands.length === 0 ? either() : { kind: kind === 'texts' ? 'member' : 'among', value, operands };
  }
  if (kind === 'text' || kind === 'texts')
    return { kind: 'like', value, pattern: `%${likeText(word)}%`, ignoresCase: true };
  const isAmount = kind === 'number' && isDecimal(word) && fitsDouble(word);
  return isAmount ? { kind: 'among', value, operands: [Number(word)] } : either();
}

/** The field by which people know the records that a lookup names. */
export const nameFieldOf = (
  lookup: Field,
  target: ObjectBody,
  isHidden: (name: string) => boolean | undefined,
): string | undefined =>
  [nameAt(lookup, 'displayField'), target.nameField, target.displayNameField, 'name', 'title', 'label'].find(
    (name = '') => {
      const shown = own(target.fields, name);
      return shown !== undefined && !isConcealed(shown) && !isHidden(name);
    },
  );
