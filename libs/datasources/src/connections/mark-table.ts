import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { DATABASE_MARK } from '@metaledger/model';
import type { Connection, Db } from '../drivers/connection';
import { ifReadOnly } from '../drivers/read-only';

/** What tells one database from another. It is inside it, so it moves with a copy. One that cannot be written may have none. */
export async function markIn(connection: Connection, mayGive: boolean): Promise<string | undefined> {
  const { dialect, schema } = connection;
  const table = sql.id(schema, DATABASE_MARK);
  const read = async (db: Db): Promise<string | undefined> => {
    const exists = (await dialect.tables(db, [schema], [DATABASE_MARK])).length > 0;
    return exists ? (await db.rows(sql`select mark from ${table}`))[0]?.[0]?.toString() : undefined;
  };
  const give = async (db: Db): Promise<string | undefined> => {
    await dialect.ensureSchema(db, schema);
    await db.rows(sql`create table if not exists ${table} (mark text not null)`);
    await db.rows(sql`insert into ${table} select ${randomUUID()} where not exists (select 1 from ${table})`);
    return read(db);
  };
  const mark = await connection.run(read);
  return mark !== undefined || !mayGive ? mark : connection.transaction('schema', give).catch(ifReadOnly);
}
