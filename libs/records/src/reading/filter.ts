import { type RawBuilder, sql } from 'kysely';
import { didYouMean, isObject, own, quote, valueFlaw, valueKindOf } from '@metaledger/catalog';
import { DataError, type DataErrorCode } from '@metaledger/common';
import { type Column, isConcealed, type Table } from '../tables/table';
import { isStorable } from '../writing/validation';
import { allOf, anyOf, comparison, type Condition, membership, type Operator } from './comparison';

const MOST_TERMS = 500;
const MOST_VALUES = 10_000;
const COMPARISONS: Record<string, Operator> = { $eq: '=', $gt: '>', $gte: '>=', $lt: '<', $lte: '<=' };
// prettier-ignore
const ARRAY_OPERATORS: Record<string, string> = {
  '=': '$eq', '==': '$eq', '!=': '$ne', '<>': '$ne', '>': '$gt', '>=': '$gte', '<': '$lt', '<=': '$lte',
  eq: '$eq', ne: '$ne', gt: '$gt', gte: '$gte', lt: '$lt', lte: '$lte', in: '$in', nin: '$nin', notin: '$nin',
  contains: '$contains', startswith: '$startsWith',
};

const invalid = (message: string): DataError => new DataError('INVALID_FILTER', message);

export function columnFor({ object, columns }: Table, name: string, code: DataErrorCode): Column {
  const column = columns.get(name);
  if (column) return column;
  const message = own(object.fields, name)
    ? `The field ${quote(name)} holds no value here.`
    : `${quote(object.name)} has no field ${quote(name)}.${didYouMean(name, columns.keys())}`;
  throw new DataError(code, message, [{ field: name, code: 'unknown_field', message }]);
}

/** True for a null too, unlike SQL's own negation. */
const not = (term: Condition): Condition => sql`(${term} is not true)`;

/** Turns a filter in either notation into SQL whose values are all parameters. */
export class FilterCompiler {
  private terms = 0;
  private values = 0;

  constructor(private readonly table: Table) {}

  compile(filter: unknown): Condition {
    this.count(1);
    if (Array.isArray(filter)) return this.fromArray(filter);
    if (!isObject(filter))
      throw invalid('A filter is an object such as {"qty": {"$gte": 2}}, or a list such as ["qty", ">", 2].');
    return allOf(Object.entries(filter).map(([key, value]) => this.fromEntry(key, value)));
  }

  /** A value from a URL is text, whatever its field holds. */
  equalsText(name: string, text: string): Condition {
    const column = columnFor(this.table, name, 'INVALID_FIELD');
    // This is what a client sends when it flattens an operator into a URL.
    if (text === '[object Object]')
      throw invalid(
        `The filter on ${quote(name)} lost its operator on the way. Send it as JSON in "filter", as a list, or to /query.`,
      );
    const isNumeric = column.storage === 'number' && text.trim() !== '' && Number.isFinite(Number(text));
    const isBoolean = column.storage === 'boolean' && (text === 'true' || text === 'false');
    return this.compare(column, '$eq', isNumeric ? Number(text) : isBoolean ? text === 'true' : text);
  }

  private fromArray([head, ...rest]: unknown[]): Condition {
    if (typeof head !== 'string')
      return allOf((head === undefined ? [] : [head, ...rest]).map((term) => this.compile(term)));
    const [operator, value] = rest;
    if (typeof operator !== 'string' && /^(and|or|not)$/i.test(head))
      return this.fromEntry(`$${head.toLowerCase()}`, rest);
    const name =
      typeof operator === 'string' ? own(ARRAY_OPERATORS, operator.toLowerCase().replace(/[$_ ]/g, '')) : undefined;
    if (name === undefined || rest.length !== 2)
      throw invalid(`A comparison is [field, operator, value], with one of ${Object.keys(ARRAY_OPERATORS).join(' ')}.`);
    return this.compare(columnFor(this.table, head, 'INVALID_FIELD'), name, value);
  }

  private fromEntry(key: string, value: unknown): Condition {
    if (key === '$not') return not(this.compile(value));
    if (key === '$and' || key === '$or') {
      if (!Array.isArray(value)) throw invalid(`${key} takes a list of filters.`);
      return (key === '$and' ? allOf : anyOf)(value.map((term) => this.compile(term)));
    }
    if (key.startsWith('$')) throw invalid(`${quote(key)} cannot stand here. Use $and, $or, $not or a field's name.`);
    return this.constrain(columnFor(this.table, key, 'INVALID_FIELD'), value);
  }

  private constrain(column: Column, value: unknown): Condition {
    if (!isObject(value)) return this.compare(column, '$eq', value);
    if (Object.keys(value).length === 0) throw invalid(`The filter on ${quote(column.name)} has no operator.`);
    return allOf(Object.entries(value).map(([operator, operand]) => this.compare(column, operator, operand)));
  }

  private compare(column: Column, operator: string, operand: unknown): Condition {
    if (isConcealed(column)) throw invalid(`The field ${quote(column.name)} is concealed, and cannot be filtered.`);
    if (operator === '$not') return not(this.constrain(column, operand));
    if (operator === '$ne') return not(this.compare(column, '$eq', operand));
    if (operator === '$nin') return not(this.compare(column, '$in', operand));
    if (operator === '$eq' && operand === null) return sql`${column.id} is null`;
    if (operator === '$contains' || operator === '$startsWith') return this.search(column, operator, operand);
    if (operator === '$in') {
      if (!Array.isArray(operand)) throw invalid(`$in and $nin on ${quote(column.name)} take a list.`);
      const values = operand.filter((value) => value !== null).map((value) => this.checked(column, value));
      if (column.storage === 'moment') this.count(values.length);
      return anyOf([
        membership(this.table, column, values),
        ...(operand.includes(null) ? [this.compare(column, '$eq', null)] : []),
      ]);
    }
    const sign = own(COMPARISONS, operator);
    if (sign === undefined) throw invalid(`${quote(operator)} is not a filter operator.`);
    return comparison(this.table, column, sign, this.checked(column, operand));
  }

  /** A search by position, so that `%` and `_` are text. In a list of strings, `$contains` finds a whole member. */
  private search(column: Column, operator: string, part: unknown): Condition {
    const inList = operator === '$contains' && valueKindOf(column.field) === 'texts';
    if (typeof part !== 'string' || !isStorable(part) || (column.storage !== 'text' && !inList)) {
      throw invalid(`${operator} on ${quote(column.name)} needs a text field and a string.`);
    }
    const at = (text: string): RawBuilder<number> => this.table.dialect.position(column.id, text);
    if (inList) return anyOf(['[', ',', ', '].map((before) => sql`${at(before + JSON.stringify(part))} > 0`));
    return operator === '$contains' ? sql`${at(part)} > 0` : sql`${at(part)} = 1`;
  }

  private count(terms: number): void {
    if ((this.terms += terms) > MOST_TERMS) throw invalid(`A filter has ${MOST_TERMS} terms at most.`);
  }

  private checked(column: Column, value: unknown): unknown {
    if (++this.values > MOST_VALUES) throw invalid(`A filter has ${MOST_VALUES} values at most.`);
    const { name, storage } = column;
    if (storage === 'json')
      throw invalid(
        `The field ${quote(name)} holds JSON. It can be compared only with null, or searched with $contains if it is a list of strings.`,
      );
    const type = storage === 'moment' ? 'datetime' : storage === 'number' || storage === 'boolean' ? storage : 'text';
    const flaw = column.field.options?.some((option) => option.value === value)
      ? undefined
      : valueFlaw({ type }, value);
    if (flaw || (typeof value === 'string' && !isStorable(value)))
      throw invalid(`A value compared with ${quote(name)} ${flaw?.message ?? 'holds a NUL'}.`);
    return value;
  }
}
