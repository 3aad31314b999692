import { sql } from 'kysely';
import { DataError } from '@metaledger/databases';
import { isNumeric, type Sql } from '@metaledger/datasources';
import { foldCase, quote } from '@metaledger/json';
import type { Condition, Value } from '@metaledger/model';
import { roundedFor } from '../columns/exact-values';
import type { Column, Table } from '../columns/table';
import { comparison, hasId, membership, namesAny } from './comparison';
import { anyOf } from './conditions';
import { valuesOf } from './dialects';

/** A column, or an expression that stands in for one. */
export interface Held {
  table: Table;
  column: Column;
}

const MOST_COMPOSITE_IDS = 500;

const invalid = (message: string): DataError => new DataError('INVALID_FILTER', message);

/** A condition on one value, as SQL. */
export function testSql(test: Extract<Condition, { value: Value }>, { table, column }: Held): Sql {
  const values = valuesOf(table);
  const { name, parts } = column;
  const given = (operand: unknown): unknown => roundedFor(table, column, operand);
  if (parts && (test.kind === 'compare' || test.kind === 'like'))
    throw invalid(`The field ${quote(name)} is made of several columns. Compare it for equality.`);
  switch (test.kind) {
    case 'true':
      return column.id;
    case 'null':
      return isNull(table, column);
    case 'empty':
      return anyOf([isNull(table, column), ...blankTests(table, column)]);
    case 'compare':
      return comparison(table, column, test.operator, given(test.operand));
    case 'among':
      if (parts && test.operands.length > MOST_COMPOSITE_IDS)
        throw invalid(`A filter names ${MOST_COMPOSITE_IDS} such ids at most.`);
      return membership(table, column, test.operands.map(given));
    case 'member':
      return values.hasMember(column, test.operands.map(given));
    case 'names':
      return name === 'id' ? hasId(table, test.ids) : namesAny(table, column, test.ids);
    case 'like': {
      const pattern = test.ignoresCase ? foldCase(test.pattern) : test.pattern;
      const matches = (text: Sql): Sql => values.like(values.text(text), pattern, test.ignoresCase);
      return column.storage === 'json' ? values.hasText(column, matches) : matches(column.id);
    }
  }
}

/** A read shows JSON's own null as it shows an empty column. */
function isNull({ managed }: Table, { id, storage, parts }: Column): Sql {
  if (parts) return anyOf([]);
  return storage === 'json' && !managed ? sql`(${id} is null or cast(${id} as text) = 'null')` : sql`${id} is null`;
}

function blankTests(table: Table, column: Column): Sql[] {
  if (column.storage === 'json') return [membership(table, column, [[], ''])];
  return column.storage === 'text' && !column.parts ? [sql`${valuesOf(table).text(column.id)} = ''`] : [];
}

/** Whether a lookup names the row of another table. */
export function linkSql({ table, column: lookup }: Held, target: Table): Sql {
  const id = target.columns.get('id');
  if (!id || id.parts || lookup.parts)
    throw invalid(
      `A query cannot follow ${quote(lookup.name)}: ${quote(target.object.name)} has no key of one column.`,
    );
  const values = valuesOf(table);
  if (lookup.storage === 'json')
    return values.hasText(lookup, (member) => sql`${values.text(member)} = ${values.text(id.id)}`);
  const areAlike = lookup.shape === id.shape || (isNumeric(lookup.shape) && isNumeric(id.shape));
  return areAlike ? sql`${id.id} = ${lookup.id}` : sql`${values.text(id.id)} = ${values.text(lookup.id)}`;
}
