import { type RawBuilder, sql } from 'kysely';
import { type Field, type ObjectBody, valueKindOf } from '@metaledger/catalog';
import type { Dialect, Storage } from '@metaledger/datasources';

export interface Column {
  /** The field's name, and its definition. */
  name: string;
  field: Field;
  storage: Storage;
  /** The column's name, and that as a quoted identifier. */
  physical: string;
  id: RawBuilder<unknown>;
  sqlType: string;
  /** Whether an external database computes it. */
  generated?: boolean;
}

/** Where an object's records are, and which column holds each field. */
export interface Table {
  object: ObjectBody;
  managed: boolean;
  dialect: Dialect;
  schema: string;
  id: RawBuilder<unknown>;
  columns: ReadonlyMap<string, Column>;
  /** Set when the table could not be brought up to its object. `id` is then a query that stands in for it. */
  notWritable?: Error;
}

export const tableId = (schema: string, name: string): RawBuilder<unknown> => sql.id(schema, name);

/** The service fills these in. */
export const STAMPS: Record<string, Field> = {
  id: { type: 'text' },
  created_at: { type: 'datetime' },
  created_by: { type: 'text' },
  updated_at: { type: 'datetime' },
  updated_by: { type: 'text' },
};

const OWNERSHIP: Record<string, Field> = {
  organization_id: { type: 'text' },
  owner_id: { type: 'text' },
  owning_business_unit_id: { type: 'text' },
};

export const withSystemFields = (object: ObjectBody): Record<string, Field> => ({
  id: { type: 'text' },
  ...object.fields,
  ...OWNERSHIP,
  ...object.fields,
  ...STAMPS,
});

/** Undefined for a formula or a summary, which hold no value. */
export function storageOf(field: Field): Storage | undefined {
  if (field.type === 'password' || field.type === 'secret') return field.type;
  const kind = valueKindOf(field);
  if (kind === 'computed') return undefined;
  if (kind === 'text' || kind === 'time') return 'text';
  if (kind === 'date' || kind === 'datetime') return 'moment';
  return kind === 'number' || kind === 'boolean' ? kind : 'json';
}

/** A SQLite column with no type may hold the number 1 where reads show "1", and finds the two unequal. */
export const isUntypedText = ({ managed }: Table, { sqlType, storage }: Column): boolean =>
  !managed && sqlType === '' && storage === 'text';

export const isConcealed = ({ storage }: Column): boolean => storage === 'password' || storage === 'secret';

export const isLookup = (field: Field): field is Field & { reference: string } =>
  field.reference !== undefined && ['lookup', 'master_detail', 'tree', 'user'].includes(field.type);

/** The sets of fields whose values no two records may share. */
export const uniqueKeysOf = ({ fields, indexes = [] }: ObjectBody): string[][] => [
  ...Object.entries(fields).flatMap(([name, { unique }]) => (unique ? [[name]] : [])),
  ...indexes.flatMap((index) => (index.unique ? [index.fields] : [])),
];
