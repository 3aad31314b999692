import { type Field, FIELD_TYPES, hasChoices, lookupTarget, type ValueKind, valueKindOf } from '@metaledger/model';
import { literal } from './source-text';

const TYPES: Record<ValueKind, string[]> = {
  text: ['string'],
  number: ['number'],
  boolean: ['boolean'],
  date: ['string'],
  datetime: ['string'],
  time: ['string'],
  texts: ['string[]'],
  numbers: ['number[]'],
  array: ['Json[]'],
  object: ['JsonObject'],
  media: ['string', 'JsonObject', 'Json[]'],
  json: ['NonNullable<Json>'],
  computed: ['NonNullable<Json>'],
};

/** Finds the field that a summary is taken of. */
export type FieldFinder = (object: string, field: string) => Field | undefined;

/** The members of the union that a field's values have, apart from null. */
export function valueTypes(field: Field, isExternal: boolean, find: FieldFinder): string[] {
  // An earlier release may have stored a field of any type.
  if (!FIELD_TYPES.includes(field.type)) return TYPES.json;
  const kind = valueKindOf(field);
  if (kind === 'computed') return computedTypes(field, find);
  if (hasChoices(field) && field.options?.length) {
    const choices = [...new Set(field.options.map(({ value }) => literal(value)))].sort();
    return kind === 'texts' ? [`(${choices.join(' | ')})[]`] : choices;
  }
  // An external key may be a number, and a decimal that a double cannot hold is read as text.
  const isEither = isExternal && (kind === 'number' || (kind === 'text' && lookupTarget(field) !== undefined));
  return isEither ? ['number', 'string'] : TYPES[kind];
}

function computedTypes({ type, returnType, summaryOperations: summary }: Field, find: FieldFinder): string[] {
  if (type === 'summary' && summary?.function !== 'min' && summary?.function !== 'max') return TYPES.number;
  const like = summary ? find(summary.object, summary.field)?.type : returnType;
  const known = FIELD_TYPES.find((name) => name === like);
  return TYPES[known ? valueKindOf({ type: known }) : 'json'];
}
