import { sql } from 'kysely';
import { DataError } from '@metaledger/databases';
import type { Sql } from '@metaledger/datasources';
import {
  type CurrentUser,
  datasourceOf,
  NotQueryable,
  type ObjectBody,
  Planner,
  type Reach,
  ruleQuery,
  type Way,
} from '@metaledger/model';
import { columnFor, type Table, tableSetting } from '../columns/table';
import { aliased } from '../sql/aliases';
import { allOf, anyOf, not } from '../sql/conditions';
import { QueryWriter } from '../sql/query-writer';
import { holdsId, within } from '../sql/scope';
import { type Held, linkSql } from '../sql/tests';

/** The rows of a table that pass something, given the alias under which the table stands. */
export type RowFilter = (alias: string) => Sql;

const NONE: RowFilter = () => anyOf([]);

/** What the rules of a member are written with. They read every row and field of its organization. */
export interface RuleSetting {
  user: CurrentUser;
  now: Date;
  /** Undefined for an object whose records are closed to the organization. */
  objectNamed(name: string): ObjectBody | undefined;
  tablesOf(objects: readonly ObjectBody[]): Promise<Table[]>;
}

/** Writes as SQL which rows of a table a member reaches. What cannot be written matches nothing. */
export class MemberRows {
  constructor(
    private readonly setting: RuleSetting,
    private readonly table: Table,
    private readonly depth = 0,
  ) {}

  /** Undefined if that is all of them. */
  async of(reach: Reach): Promise<RowFilter | undefined> {
    const clauses: RowFilter[][] = [];
    for (const ways of reach) {
      const filters: RowFilter[] = [];
      for (const way of ways) filters.push(await this.ofWay(way));
      clauses.push(filters);
    }
    if (clauses.length === 0) return undefined;
    return (alias) => allOf(clauses.map((filters) => anyOf(filters.map((filter) => filter(alias)))));
  }

  async ofWay(way: Way): Promise<RowFilter> {
    const filter = await this.filterOf(way).catch((error: unknown) => orNothing(error, NONE));
    return (alias) => {
      try {
        return filter(alias);
      } catch (error) {
        return orNothing(error, NONE(alias));
      }
    };
  }

  private async filterOf(way: Way): Promise<RowFilter> {
    switch (way.kind) {
      case 'owner':
        return (alias) => this.isOwn(alias, way.field);
      case 'orphan':
        return (alias) => allOf([this.isEmpty(alias, way.field), ...(way.owner ? [this.isOwn(alias, way.owner)] : [])]);
      case 'master':
        return this.underMaster(way);
      default:
        return this.passing(way.condition);
    }
  }

  private held(alias: string, field: string): Held {
    const table = aliased(this.table, alias);
    return { table, column: columnFor(table, field) };
  }

  private isOwn(alias: string, field: string): Sql {
    const { table, column } = this.held(alias, field);
    return holdsId(table, column, String(this.setting.user('id')));
  }

  private isEmpty(alias: string, field: string): Sql {
    return sql`coalesce(cast(${this.held(alias, field).column.id} as text), '') = ''`;
  }

  private async underMaster({ field, master: { name }, reach }: Way & { kind: 'master' }): Promise<RowFilter> {
    const object = this.setting.objectNamed(name);
    if (!object) return NONE;
    if (datasourceOf(object) !== datasourceOf(this.table.object))
      return reach.length === 0 ? (alias) => not(this.isEmpty(alias, field)) : NONE;
    const [whole] = (await this.setting.tablesOf([object])) as [Table];
    const rows = await new MemberRows(this.setting, whole, this.depth + 1).of(reach);
    const inner = `m${this.depth}`;
    const master = aliased({ ...whole, member: { whole, rows } }, inner);
    return (alias) =>
      sql`exists (select 1 from ${master.id} as ${sql.id(inner)} where ${within(master, linkSql(this.held(alias, field), master))})`;
  }

  private async passing(condition: unknown): Promise<RowFilter> {
    const { table, setting } = this;
    const { user, now } = setting;
    const planner = new Planner(
      {
        ...tableSetting(table.object, table),
        now,
        timezone: 'UTC',
        userId: user('id') as string,
        organizationId: user('organization_id') as string | undefined,
        objectNamed: (name) => setting.objectNamed(name),
      },
      'r',
    );
    const query = ruleQuery(planner, table.object, condition, user);
    const others = planner.sources.slice(1);
    const found = others.length > 0 ? await setting.tablesOf(others.map(({ object }) => object)) : [];
    const tables = new Map(others.map((source, at) => [source, found[at] as Table]));
    return (alias) => new QueryWriter(table, tables, alias).matches(query);
  }
}

/** An outage is no answer, so it is passed on. */
function orNothing<Result>(error: unknown, nothing: Result): Result {
  if (error instanceof NotQueryable || (error instanceof DataError && error.code.startsWith('INVALID_')))
    return nothing;
  throw error;
}
