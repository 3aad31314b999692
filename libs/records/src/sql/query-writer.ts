import { sql } from 'kysely';
import { DataError } from '@metaledger/databases';
import type { Cells, Sql } from '@metaledger/datasources';
import { Day, DAY_MS } from '@metaledger/expressions';
import { ARITHMETIC, doubleOf, numberIn, quote } from '@metaledger/json';
import {
  type Condition,
  isConcealed,
  type Join,
  type Order,
  type Query,
  ROOT_ALIAS,
  type Source,
  type Value,
  valueKindOf,
  valueTypeOf,
} from '@metaledger/model';
import { decode } from '../columns/codec';
import type { Table } from '../columns/table';
import { aliased } from './aliases';
import { aliasAt, allOf, anyOf, not } from './conditions';
import { valuesOf } from './dialects';
import { within } from './scope';
import { linkSql, testSql } from './tests';
import { isStored, ValueWriter } from './value-writer';

/** Writes a query as SQL. Every source gets its access scope here, so no part of a query can reach past it. */
export class QueryWriter {
  readonly values: ValueWriter;

  /** `tables` has the table of each object other than the first. `rootAlias` stands in for the alias of the first. */
  constructor(
    private readonly root: Table,
    private readonly tables: ReadonlyMap<Source, Table> = new Map(),
    private readonly rootAlias?: string,
  ) {
    this.values = new ValueWriter(
      root,
      (source) => this.tableOf(source),
      (rows, list) => this.select(rows, list),
      (condition) => this.condition(condition),
    );
  }

  /** `list` stands in for the query's own `select`. */
  select(query: Query, list: Sql = this.listOf(query)): Sql {
    const { from, joins, where, groupBy = [], select = [], order, limit, offset } = query;
    const table = this.tableOf(from);
    const groups = groupBy.map((value) => {
      // A parameter is another one each time that it is written, so what is selected is named by its place.
      if (select.includes(value)) return sql.lit(select.indexOf(value) + 1);
      const held = this.values.held(value);
      return valuesOf(table).key(held.table, held.column);
    });
    const entries = groupBy.flatMap((value) =>
      value.kind === 'entry' ? valuesOf(table).joinMembers(this.values.held(value.of).column, sql.id(value.alias)) : [],
    );
    const terms = order ? [...order.flatMap((one) => this.ordering(one)), ...tieBreakers(table, order.at(-1))] : [];
    return sql.join(
      [
        sql`select ${list} from ${table.id} as ${sql.id(from.alias)}`,
        ...joins.map((join) => this.join(join)),
        ...entries,
        // With no condition at all, SQLite counts a table without reading its rows.
        ...(isAlwaysTrue(where) && !table.scope && !table.member?.rows
          ? []
          : [sql`where ${within(table, this.condition(where))}`]),
        ...(groups.length > 0 ? [sql`group by ${sql.join(groups)}`] : []),
        ...(terms.length > 0 ? [sql`order by ${sql.join(terms)}`] : []),
        ...(limit === undefined ? [] : [sql`limit ${limit} offset ${offset ?? 0}`]),
      ],
      sql` `,
    );
  }

  /** It ends after the row that passes a size. */
  selectWithin(mostBytes: number, query: Query): Sql {
    const columns = (query.select ?? []).map(
      (value) => ({ shape: valueTypeOf(value) === 'number' ? 'float' : 'text' }) as const,
    );
    return valuesOf(this.root).withinBytes(this.select(query), columns, mostBytes);
  }

  /** Whether the row at hand is one of a query's. */
  matches({ joins, where }: Query): Sql {
    if (joins.length === 0) return this.condition(where);
    const joined = sql.join(
      joins.map((join) => this.join(join)),
      sql` `,
    );
    return sql`exists (select 1 from (select 1) as one ${joined} where ${this.condition(where)})`;
  }

  count(query: Query): Sql {
    return this.select(query, sql`count(*)`);
  }

  /** What a selected value gives: a stored one as a read shows it, and a calculated one as a formula would. */
  decode(value: Value, cell: Cells[number]): unknown {
    if (cell === null) return null;
    if (value.kind === 'period') return dayOfPeriod(String(cell));
    if (this.isAsStored(value)) {
      const { table, column } = this.values.held(value);
      return decode(table, column, cell);
    }
    const type = valueTypeOf(value);
    if (type === 'text') return String(cell);
    if (type === 'boolean') return cell === 't' || cell === 1;
    const number = numberIn(String(cell));
    if (number === undefined) return null;
    // Adding nothing settles a quotient.
    return type === 'number' ? ARITHMETIC['+'](number, 0) : new (type === 'day' ? Day : Date)(doubleOf(number));
  }

  private listOf({ select = [] }: Query): Sql {
    const read = (value: Value): Sql =>
      this.isAsStored(value) ? valuesOf(this.root).read(this.values.held(value).column) : this.values.settled(value);
    return sql.join(select.map((value, at) => sql`${read(value)} as ${sql.id(aliasAt(at))}`));
  }

  /** A field of an external table may hold one value in several forms, or take two texts for one, so it is worked out. */
  private isAsStored(value: Value): boolean {
    return value.kind === 'field' ? this.values.isPlain(value) || valueTypeOf(value) === undefined : isStored(value);
  }

  private tableOf(source: Source): Table {
    const table = this.tables.get(source);
    return table ? aliased(table, source.alias) : aliased(this.root, this.rootAlias ?? source.alias);
  }

  private join(join: Join): Sql {
    const table = this.tableOf(join.target);
    if (!table.hasUniqueId)
      throw new DataError(
        'INVALID_FILTER',
        `A path cannot go through ${quote(join.lookup.name)}: ${quote(table.object.name)} has no primary key.`,
      );
    return sql`left join ${table.id} as ${sql.id(join.target.alias)} on ${within(table, this.condition({ kind: 'link', ...join }))}`;
  }

  private condition(condition: Condition): Sql {
    switch (condition.kind) {
      case 'all':
      case 'any':
        return (condition.kind === 'all' ? allOf : anyOf)(condition.of.map((part) => this.condition(part)));
      case 'not':
        return not(this.condition(condition.of));
      case 'link':
        return linkSql(this.values.held(condition.lookup), this.tableOf(condition.target));
      default:
        return testSql(condition, this.values.held(condition.value));
    }
  }

  /** Nulls sort as the lowest values on every database. */
  private ordering({ value, isDescending, isAlphabetical }: Order): Sql[] {
    const { table, column } = this.values.held(value);
    if (column.storage === 'json' || column.shape === 'opaque')
      throw new DataError(
        'INVALID_SORT',
        `Records cannot be sorted by the field ${quote(column.name)}: it has no order.`,
      );
    const values = valuesOf(table);
    const isOwnId = value.kind === 'field' && value.name === 'id' && value.source.alias === ROOT_ALIAS;
    const direction = sql.raw(
      isDescending ? `desc${isOwnId ? '' : ' nulls last'}` : `asc${isOwnId ? '' : ' nulls first'}`,
    );
    return (column.parts ?? [column]).flatMap((part) => {
      const isWord = isAlphabetical === true && valueKindOf(part.field) === 'text';
      const keys = isWord
        ? [values.alphabetical(values.text(part.id)), values.text(part.id)]
        : [values.key(table, part)];
      return keys.map((key) => sql`${key} ${direction}`);
    });
  }
}

function dayOfPeriod(cell: string): Day | null {
  const time = /^-?\d+$/.test(cell) ? Number(cell) * DAY_MS : Date.parse(cell);
  return Number.isNaN(new Date(time).getTime()) ? null : new Day(time);
}

const isAlwaysTrue = (condition: Condition): boolean => condition.kind === 'all' && condition.of.every(isAlwaysTrue);

/** The key breaks ties, or else every column, so pages never overlap. */
function tieBreakers(table: Table, last: Order | undefined): Sql[] {
  const id = table.hasUniqueId ? table.columns.get('id') : undefined;
  const columns = id ? [id] : [...table.columns.values()].filter(({ field }) => !isConcealed(field));
  const direction = sql.raw(last?.isDescending ? 'desc' : 'asc');
  return columns
    .flatMap((column) => column.parts ?? column)
    .map((column) => sql`${valuesOf(table).tieKey(table, column)} ${direction}`);
}
