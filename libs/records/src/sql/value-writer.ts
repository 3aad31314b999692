import { sql } from 'kysely';
import type { Sql } from '@metaledger/datasources';
import {
  type Condition,
  fieldLike,
  isTimeType,
  type OperationName,
  type Query,
  type Source,
  type Value,
  valueTypeOf,
} from '@metaledger/model';
import { columnFor, storageOf, type Table } from '../columns/table';
import { type CalculationSql, call, filtered } from './conditions';
import { calculationsOf, valuesOf } from './dialects';
import type { Held } from './tests';

/** These would show the last digits of a quotient that was cut off. */
const SETTLING: readonly OperationName[] = ['>', '>=', '<', '<=', 'same', 'floor', 'ceil', 'trunc', 'round'];

function hasQuotient(value: Value): boolean {
  const type = valueTypeOf(value);
  if (type === 'text' || type === 'boolean') return false;
  if (value.kind === 'subquery') return hasQuotient(value.value);
  if (value.kind === 'aggregate') return value.name !== 'count' && value.of !== undefined && hasQuotient(value.of);
  return (
    value.kind === 'operation' &&
    (value.name === '/' || (!SETTLING.includes(value.name) && value.operands.some(hasQuotient)))
  );
}

/** Whether a value is one that a column holds, and not the result of a calculation. */
export function isStored(value: Value): boolean {
  if (value.kind === 'subquery') return isStored(value.value);
  return value.kind === 'aggregate'
    ? /^m/.test(value.name) && value.of !== undefined && isStored(value.of)
    : value.kind === 'field';
}

/** Writes the values of a query as SQL. */
export class ValueWriter {
  private readonly calculations: CalculationSql;

  constructor(
    private readonly root: Table,
    private readonly tableOf: (source: Source) => Table,
    private readonly select: (rows: Query, list: Sql) => Sql,
    private readonly condition: (condition: Condition) => Sql,
  ) {
    this.calculations = calculationsOf(root);
  }

  /** A value as filters and sorts see it, which is as a read shows it. */
  held(value: Value): Held {
    if (value.kind === 'field') {
      const table = this.tableOf(value.source);
      return { table, column: columnFor(table, value.name) };
    }
    if (value.kind === 'subquery' && isStored(value)) {
      const { table, column } = this.held(value.value);
      return { table, column: { ...column, id: sql`(${this.select(value.rows, column.id)})` } };
    }
    if (value.kind === 'aggregate' && value.of && isStored(value)) {
      const { table, column } = this.held(value.of);
      return {
        table,
        column: { ...column, id: filtered(call(value.name, valuesOf(table).key(table, column)), this.whereOf(value)) },
      };
    }
    const field = fieldLike(value);
    const storage = storageOf(field) ?? 'text';
    const id = this.calculations.held(this.settled(value), valueTypeOf(value) ?? 'text');
    const [, shape] = this.root.dialect.columnTypes[storage];
    return { table: { ...this.root, managed: true }, column: { name: '', physical: '', field, storage, shape, id } };
  }

  /** A value with all its digits, as calculations take it. */
  exact(value: Value): Sql {
    const { calculations } = this;
    if (isStored(value)) {
      const { table, column } = this.held(value);
      return calculations.operand(table, column, valueTypeOf(value) ?? 'text');
    }
    switch (value.kind) {
      case 'constant':
        return value.value === null ? sql`null` : calculations.constant(value.type, value.value);
      case 'subquery':
        return sql`(${this.select(value.rows, this.exact(value.value))})`;
      case 'aggregate':
        return this.aggregate(value);
      case 'period': {
        const { table, column } = this.held(value.of);
        return calculations.period(table, column, value);
      }
      case 'entry':
        return valuesOf(this.root).text(sql.id(value.alias, 'value'));
      default:
        return this.operation(value as Value & { kind: 'operation' });
    }
  }

  /** Whether a value is a managed column's, and as that holds it the same as what a read shows. */
  isPlain(value: Value): boolean {
    return value.kind === 'field' && !isTimeType(valueTypeOf(value)) && this.held(value).table.managed;
  }

  private aggregate(value: Value & { kind: 'aggregate' }): Sql {
    const { name, of, isDistinct } = value;
    const where = this.whereOf(value);
    if (!of) return filtered(sql`count(*)`, where);
    const isPlain = this.isPlain(of);
    if (name === 'count') {
      const counted = isPlain ? this.held(of).column.id : this.settled(of);
      return filtered(isDistinct ? sql`count(distinct ${counted})` : call(name, counted), where);
    }
    return valueTypeOf(of) === 'text'
      ? filtered(call(name, this.exact(of)), where)
      : this.calculations.total(name, this.exact(of), where, isPlain);
  }

  private whereOf({ where }: Value & { kind: 'aggregate' }): Sql | undefined {
    return where && this.condition(where);
  }

  private operation({ name, operands }: Value & { kind: 'operation' }): Sql {
    const settles = SETTLING.includes(name);
    return this.calculations.operations[name](
      ...operands.map((part) => (settles ? this.settled(part) : this.exact(part))),
    );
  }

  settled(value: Value): Sql {
    return hasQuotient(value) ? this.calculations.settle(this.exact(value)) : this.exact(value);
  }
}
