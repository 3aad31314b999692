import { sql } from 'kysely';
import { DataError, type DataErrorCode } from '@metaledger/databases';
import { isoTimeOf, jsonOf, type Sql } from '@metaledger/datasources';
import { didYouMean, Digits, fitsDouble, isDecimal, isObject, own, quote } from '@metaledger/json';
import { isConcealed, valueFlaw } from '@metaledger/model';
import { isStorable } from '../columns/codec';
import { isExternalForm, roundedFor } from '../columns/exact-values';
import type { Column, Table } from '../columns/table';
import { comparison, membership, valuesOf } from '../sql/comparison';
import { allOf, anyOf, not, type Operator } from '../sql/conditions';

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

/** Turns a filter in either notation into SQL whose values are all parameters. */
export class FilterCompiler {
  private terms = 0;
  private values = 0;

  constructor(private readonly table: Table) {}

  compile(filter: unknown): Sql {
    this.count(1);
    if (Array.isArray(filter)) return this.fromArray(filter);
    if (!isObject(filter))
      throw invalid('A filter is an object such as {"qty": {"$gte": 2}}, or a list such as ["qty", ">", 2].');
    return allOf(Object.entries(filter).map(([key, value]) => this.fromEntry(key, value)));
  }

  /** A value from a URL is text, whatever its field holds. */
  equalsText(name: string, text: string): Sql {
    const column = columnFor(this.table, name, 'INVALID_FIELD');
    // This is what a client sends when it flattens an operator into a URL.
    if (text === '[object Object]')
      throw invalid(
        `The filter on ${quote(name)} lost its operator on the way. Send it as JSON in "filter", as a list, or to /query.`,
      );
    const isNumber = column.storage === 'number' && isDecimal(text.trim());
    const isBoolean = column.storage === 'boolean' && (text === 'true' || text === 'false');
    const number = (): unknown => (fitsDouble(text.trim()) ? Number(text) : new Digits(text.trim()));
    const other = column.storage === 'json' ? jsonOf(text) : text;
    return this.compare(column, '$eq', isNumber ? number() : isBoolean ? text === 'true' : other);
  }

  private fromArray([head, ...rest]: unknown[]): Sql {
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

  private fromEntry(key: string, value: unknown): Sql {
    if (key === '$not') return not(this.compile(value));
    if (key === '$and' || key === '$or') {
      if (!Array.isArray(value)) throw invalid(`${key} takes a list of filters.`);
      return (key === '$and' ? allOf : anyOf)(value.map((term) => this.compile(term)));
    }
    if (key.startsWith('$')) throw invalid(`${quote(key)} cannot stand here. Use $and, $or, $not or a field's name.`);
    return this.constrain(columnFor(this.table, key, 'INVALID_FIELD'), value);
  }

  private constrain(column: Column, value: unknown): Sql {
    if (!isObject(value) || value instanceof Digits) return this.compare(column, '$eq', value);
    const isPlainValue = column.storage === 'json' && !Object.keys(value).some((key) => key.startsWith('$'));
    if (isPlainValue) return this.compare(column, '$eq', value);
    if (Object.keys(value).length === 0) throw invalid(`The filter on ${quote(column.name)} has no operator.`);
    return allOf(Object.entries(value).map(([operator, operand]) => this.compare(column, operator, operand)));
  }

  private compare(column: Column, operator: string, operand: unknown): Sql {
    if (isConcealed(column.field))
      throw invalid(`The field ${quote(column.name)} is concealed, and cannot be filtered.`);
    if (operator === '$not') return not(this.constrain(column, operand));
    if (operator === '$null' && typeof operand === 'boolean')
      return this.compare(column, operand ? '$eq' : '$ne', null);
    if (operator === '$between' && Array.isArray(operand) && operand.length === 2)
      return this.constrain(column, { $gte: operand[0] as unknown, $lte: operand[1] as unknown });
    if (operator === '$ne') return not(this.compare(column, '$eq', operand));
    if (operator === '$nin') return not(this.compare(column, '$in', operand));
    if (operator === '$eq' && operand === null) return this.isNull(column);
    if (operator === '$contains' || operator === '$startsWith') return this.search(column, operator, operand);
    if (operator === '$in') {
      if (!Array.isArray(operand)) throw invalid(`$in and $nin on ${quote(column.name)} take a list.`);
      const values = operand.filter((value) => value !== null).map((value) => this.checked(column, value, true));
      if (column.storage === 'moment' || column.parts) this.count(values.length);
      return anyOf([
        membership(this.table, column, values),
        ...(operand.includes(null) ? [this.compare(column, '$eq', null)] : []),
      ]);
    }
    const sign = own(COMPARISONS, operator);
    if (sign === undefined) throw invalid(`${quote(operator)} is not a filter operator.`);
    return comparison(this.table, column, sign, this.checked(column, operand, sign === '='));
  }

  /** A read shows JSON's own null as it shows an empty column. */
  private isNull({ id, storage, parts }: Column): Sql {
    if (parts) return anyOf([]);
    return storage === 'json' && !this.table.managed
      ? sql`(${id} is null or cast(${id} as text) = 'null')`
      : sql`${id} is null`;
  }

  /** A search by position, so that `%` and `_` are text. In a list, `$contains` finds a whole member. */
  private search(column: Column, operator: string, part: unknown): Sql {
    const values = valuesOf(this.table);
    if (operator === '$contains' && column.storage === 'json' && part !== null)
      return values.hasMember(column, [this.checked(column, part, true)]);
    if (typeof part !== 'string' || !isStorable(part) || column.storage !== 'text' || column.parts)
      throw invalid(`${operator} on ${quote(column.name)} needs a text field and a string.`);
    return sql`${values.position(column, part)} ${sql.raw(operator === '$contains' ? '> 0' : '= 1')}`;
  }

  private count(terms: number): void {
    if ((this.terms += terms) > MOST_TERMS) throw invalid(`A filter has ${MOST_TERMS} terms at most.`);
  }

  private checked(column: Column, given: unknown, isEquality: boolean): unknown {
    if (++this.values > MOST_VALUES) throw invalid(`A filter has ${MOST_VALUES} values at most.`);
    const { table } = this;
    const { name, storage, field, parts } = column;
    const value = roundedFor(table, column, given);
    if ((storage === 'json' || parts) && !isEquality)
      throw invalid(
        `The field ${quote(name)} has no order. Compare it for equality${parts ? '' : ', or search a list with $contains'}.`,
      );
    if (storage === 'json') return value;
    if (typeof value === 'string' && !isStorable(value))
      throw invalid(`A value compared with ${quote(name)} holds a NUL.`);
    // A SQLite column may hold a value of any type, which a read then shows.
    const mayBeAnything = isEquality && !table.managed && table.dialect.name === 'sqlite' && typeof value !== 'object';
    if (
      mayBeAnything ||
      isExternalForm(table, column, value) ||
      field.options?.some((option) => option.value === value)
    )
      return value;
    const flaw = valueFlaw(
      { type: storage === 'moment' ? 'datetime' : storage === 'number' || storage === 'boolean' ? storage : 'text' },
      value,
    );
    if (flaw) throw invalid(`A value compared with ${quote(name)} ${flaw.message}.`);
    if (storage === 'moment' && !isoTimeOf(value))
      throw invalid(`A time for ${quote(name)} must lie in the years 1 to 9999, in UTC.`);
    return value;
  }
}
