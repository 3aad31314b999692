import { weightOf } from '@metaledger/expressions';
import { type Condition, type Query, type Value, valueTypeOf } from './query';
import { NotQueryable } from './setting';

/** A formula or a summary is written out wherever it is named, so a small query can stand for a huge statement. */

const MOST = { inValue: 4000, inQuery: 16_000 };
const SUBQUERY_PARTS = 40;
const TEXT_IN_PART = 1000;

const known = new WeakMap<Value, number>();

const total = <Part>(parts: readonly Part[] | undefined, sizeOf: (part: Part) => number): number =>
  parts?.reduce((sum, part) => sum + sizeOf(part), 0) ?? 0;

const sizeOfOperand = (operand: unknown): number => 1 + (weightOf(operand, Infinity) * 16) / TEXT_IN_PART;

function sizeOfValue(value: Value): number {
  if (value.kind === 'field') return 0;
  if (value.kind === 'constant') return sizeOfOperand(value.value);
  const size =
    known.get(value) ??
    (value.kind === 'subquery'
      ? SUBQUERY_PARTS + sizeOfQuery(value.rows) + sizeOfValue(value.value)
      : 1 +
        (value.kind === 'aggregate' && value.where ? sizeOfCondition(value.where) : 0) +
        total(value.kind === 'operation' ? value.operands : value.of && [value.of], (part) => sizeOfValue(part) || 1));
  known.set(value, size);
  return size;
}

function sizeOfCondition(condition: Condition): number {
  switch (condition.kind) {
    case 'all':
    case 'any':
      return total(condition.of, sizeOfCondition);
    case 'not':
      return sizeOfCondition(condition.of);
    case 'link':
      return 1;
    case 'among':
    case 'member': {
      // Each day is a range, with the value at both of its ends.
      const uses = valueTypeOf(condition.value) === 'day' ? 2 * condition.operands.length : 1;
      return uses * sizeOfValue(condition.value) + total(condition.operands, sizeOfOperand);
    }
    case 'compare':
      return sizeOfValue(condition.value) + sizeOfOperand(condition.operand);
    default:
      return sizeOfValue(condition.value) + (condition.kind === 'like' ? sizeOfOperand(condition.pattern) : 1);
  }
}

/** About how many operations and parameters a query has as SQL. */
export const sizeOfQuery = ({ where, select, order }: Query): number =>
  sizeOfCondition(where) + total(select, sizeOfValue) + total(order, ({ value }) => sizeOfValue(value));

export function assertValueFits(value: Value): void {
  if (sizeOfValue(value) > MOST.inValue) throw new NotQueryable('it is too large');
}

export function assertQueryFits(query: Query): void {
  if (sizeOfQuery(query) > MOST.inQuery)
    throw new NotQueryable(
      'The query is too large, with its formulas and summaries written out wherever it names them.',
    );
}
