import { expressionOf, mayBe, NUMBER, TYPE, TypeCheck, type Types } from '@metaledger/expressions';
import { quote } from '@metaledger/json';
import type { FlawDetail } from '../findings/finding';
import type { Resolve } from '../references/reference';
import { ownPath } from './computed-fields';
import type { Field } from './field';
import { fieldAt, type Hop, lookupTarget } from './field-paths';
import { FIELD_TYPES, type ValueKind, valueKindOf } from './field-values';

const ANY: Types = [TYPE.any];
const MOMENT: Types = [TYPE.time, TYPE.text];

const TYPES_BY_KIND: Partial<Record<ValueKind, Types>> = {
  text: [TYPE.text],
  time: [TYPE.text],
  number: NUMBER,
  boolean: [TYPE.bool],
  date: MOMENT,
  datetime: MOMENT,
  texts: [TYPE.list],
  numbers: [TYPE.list],
  array: [TYPE.list],
  object: [TYPE.map],
};

/** What a formula says that it gives. Its `returnType` is the name of a field type. */
export function returnedTypes({ returnType }: Field): Types | undefined {
  const type = FIELD_TYPES.find((name) => name === returnType);
  return type && TYPES_BY_KIND[valueKindOf({ type })];
}

/** The CEL types of a field's values. An id may be a number in an external table, and so may an option. */
export function typesOfField(field: Field | undefined): Types {
  if (!field) return ANY;
  if (field.type === 'formula') return returnedTypes(field) ?? ANY;
  if (field.type === 'summary') return /^m/.test(field.summaryOperations?.function ?? 'max') ? ANY : NUMBER;
  const kind = valueKindOf(field);
  const isUntyped = lookupTarget(field) !== undefined || field.options?.some(({ value }) => typeof value !== 'string');
  return (kind === 'text' && isUntyped ? undefined : TYPES_BY_KIND[kind]) ?? ANY;
}

/** Why a sum or an average cannot be taken of a field. */
export function notSummable(operation: string, hop: Hop, resolve: Resolve): FlawDetail | undefined {
  const { object, name, field } = hop;
  if (!['sum', 'avg'].includes(operation) || !field || mayBeNumber(hop, resolve)) return undefined;
  return {
    target: `${object.name}.${name}`,
    message: `Field ${quote(name)} of object ${quote(object.name)} is ${field.type} and not a number, so it has no ${operation}.`,
    hint: 'Use a number field, or count the records.',
  };
}

/** Whether a field can be added up. A formula with no `returnType` is judged by its expression. */
function mayBeNumber({ object, field }: Hop, resolve: Resolve): boolean {
  const summary = field?.type === 'summary' ? field.summaryOperations : undefined;
  if (summary?.function === 'min' || summary?.function === 'max')
    return mayBe(typesOfField(fieldAt(resolve, summary.object, summary.field.split('.'))), NUMBER);
  const term = field?.type === 'formula' && !returnedTypes(field) ? expressionOf(field.expression)?.term : undefined;
  if (!term) return mayBe(typesOfField(field), NUMBER) && !(field && lookupTarget(field));
  const check = new TypeCheck((path) => typesOfField(fieldAt(resolve, object.name, ownPath(object, path) ?? [])));
  return mayBe(check.typesOf(term), NUMBER);
}
