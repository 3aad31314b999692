import { sql } from 'kysely';
import type { Connection, Db, Sql } from '@metaledger/datasources';
import { NAME_REGISTRY } from '@metaledger/model';
import { allOf, isIn } from '../sql/conditions';

/** What a database notes of one table, or with `field` of one column or organization's field. Both are keys. */
export interface NameRow {
  object: string;
  /** Empty for the environment's. */
  organization: string;
  field: string;
  /** The name that it has had last. Empty if another has taken that. */
  name: string;
  /** The commit at which it was first used. */
  born: string;
}

export type Named = Omit<NameRow, 'born'>;

export const placeKey = ({ object, organization, field }: Named): string =>
  JSON.stringify([object, organization, field]);

/** No two tables of a scope have one name, and no two columns of a table. */
export const nameKeyOf = ({ object, organization, field, name }: Named): string =>
  JSON.stringify([field === '' ? '' : object, organization, name]);

const ROWS_AT_ONCE = 500;

/** The table in which a managed database notes whose each of its tables and columns is, and what it is called. */
export class NameRegistry {
  private readonly id: Sql;

  constructor(
    private readonly db: Db,
    private readonly connection: Connection,
  ) {
    this.id = sql.id(connection.schema, NAME_REGISTRY);
  }

  async exists(): Promise<boolean> {
    const { dialect, schema } = this.connection;
    return (await dialect.tables(this.db, [schema], [NAME_REGISTRY])).length > 0;
  }

  async create(): Promise<void> {
    await this.connection.dialect.ensureSchema(this.db, this.connection.schema);
    await this.db.rows(sql`create table if not exists ${this.id}
      (object text, organization text, field text, name text not null, born text not null,
       primary key (object, organization, field), unique (name, field, organization, object))`);
  }

  /** The rows of the tables of some places, and those of other tables that have their names. */
  async about(places: readonly Named[]): Promise<NameRow[]> {
    const distinct = (pick: (place: Named) => string): string[] => [...new Set(places.map(pick))];
    const tableNames = distinct(({ field, name }) => (field === '' ? name : '')).filter(Boolean);
    const inScope = isIn(
      sql`organization`,
      distinct(({ organization }) => organization),
    );
    return this.where(
      sql`(${isIn(
        sql`object`,
        distinct(({ object }) => object),
      )} and ${inScope}) or (${isIn(sql`name`, tableNames)} and field = '' and ${inScope})`,
    );
  }

  async all(): Promise<NameRow[]> {
    return (await this.exists()) ? this.where(allOf([])) : [];
  }

  async ofTables(): Promise<NameRow[]> {
    return (await this.exists()) ? this.where(sql`field = ''`) : [];
  }

  async put(rows: readonly NameRow[]): Promise<void> {
    for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
      const values = rows
        .slice(at, at + ROWS_AT_ONCE)
        .map(
          ({ object, organization, field, name, born }) =>
            sql`(${sql.join([object, organization, field, name, born])})`,
        );
      await this.db.rows(sql`insert into ${this.id} values ${sql.join(values)}
        on conflict (object, organization, field) do update set name = excluded.name, born = excluded.born`);
    }
  }

  /** The rows stay, since their tables and columns do. */
  async forgetNames(organizationId: string): Promise<void> {
    if (await this.exists())
      await this.db.rows(sql`update ${this.id} set name = '' where organization = ${organizationId}`);
  }

  private async where(condition: Sql): Promise<NameRow[]> {
    const rows = await this.db.rows(
      sql`select object, organization, field, name, born from ${this.id} where ${condition}`,
    );
    return rows.map((cells) => {
      const [object = '', organization = '', field = '', name = '', born = ''] = cells.map(String);
      return { object, organization, field, name, born };
    });
  }
}
