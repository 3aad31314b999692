import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Server } from '../support/server';

export const object = (name: string, label: string, fields: object = {}) => ({
  name,
  label,
  fields: { title: { type: 'text' }, ...fields },
});

export const lookup = (reference: string) => ({ type: 'lookup', reference });

/** A database that somebody else manages, where a stored datasource may reach it. */
export function createLegacyDatabase({ data }: Server, filename: string) {
  mkdirSync(join(data, 'datasources'), { recursive: true });
  const database = new Database(join(data, 'datasources', filename));
  database.exec('create table suppliers (id integer primary key, name text not null, city text)');
  database.close();
}
