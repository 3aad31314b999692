import type { Placement } from '@metaledger/catalog';
import { DataError, type DataErrorCode } from '@metaledger/databases';
import type { Dialect, RemoteColumn, Sql, Storage } from '@metaledger/datasources';
import { didYouMean, own, quote } from '@metaledger/json';
import {
  type Field,
  fieldForbidden,
  type ObjectBody,
  type QuerySetting,
  type Tenancy,
  valueKindOf,
} from '@metaledger/model';

export type Row = Record<string, unknown>;

export interface Column extends Pick<RemoteColumn, 'shape' | 'isArray' | 'trigger'> {
  /** The field's name, and its definition. */
  name: string;
  field: Field;
  storage: Storage;
  /** The column's name, and that as a quoted identifier. For an absent column, `id` is a null. */
  physical: string;
  id: Sql;
  /** Set for a managed column that the table does not have yet. */
  isAbsent?: boolean;
  /** Whether an external database computes it, or fills it in when it is left out. */
  generated?: boolean;
  hasDefault?: boolean;
  /** Set for the id of a table whose key has several columns. It is made of them, and is no column itself. */
  parts?: readonly Column[];
  /** For an organization's field, its key in the table's `pack`. Its `id` is then the expression that reads it. */
  packedAs?: string;
}

/** Where an object's records are, and which column holds each field. */
export interface Table {
  object: ObjectBody;
  /** The keys of the table and its columns, which no rename changes. */
  placement: Placement;
  managed: boolean;
  dialect: Dialect;
  schema: string;
  id: Sql;
  columns: ReadonlyMap<string, Column>;
  /** Whether no two rows have the same id. */
  hasUniqueId: boolean;
  /** Set for a view, and for a managed table that has not been made yet. Their rows cannot be locked. */
  isVirtual?: boolean;
  /** Set when the table could not be brought up to its object. */
  notWritable?: Error;
  /** Set if each row belongs to one organization. */
  isDivided?: boolean;
  /** The one column that holds all of an organization's fields, so that no organization adds a column. */
  pack?: Column;
  /** What of it is seen. Absent for the platform, and for the system's own checks. */
  scope?: AccessScope;
  /** Set if it is what a member sees. Its `columns` then lack the hidden ones. */
  member?: MemberScope;
  /** What its columns are written with. A statement about one table alone calls that `t`. */
  alias?: string;
  /** An external table's column `organization_id`, if its object leaves that out. It still says whose each row is. */
  unboundOwner?: Column;
}

/** The rows that one organization may see of a table. */
export interface AccessScope {
  organizationId: string;
  tenancy: Tenancy;
}

/** The rows and fields that a member reaches, of those in the table's `scope`. */
export interface MemberScope {
  whole: Table;
  /** Absent if it reaches every row. */
  rows?: (alias: string) => Sql;
}

/** For work that must see what the caller cannot, such as a check for uniqueness or for references. */
export function inSystemScope(seen: Table): Table {
  const table = seen.member?.whole ?? seen;
  return table.scope ? { ...table, scope: undefined } : table;
}

/** The organization that all the rows in a table's scope belong to, if there is one. */
export const ownerOfRows = ({ scope }: Table): string | undefined =>
  scope?.tenancy === 'divided' ? scope.organizationId : undefined;

export function columnFor(
  { object, columns, member }: Table,
  name: string,
  code: DataErrorCode = 'INVALID_FIELD',
): Column {
  const column = columns.get(name);
  if (column) return column;
  if (member?.whole.columns.has(name)) throw fieldForbidden(object.name, name, 'read');
  const message = own(object.fields, name)
    ? `The field ${quote(name)} holds no value here.`
    : `${quote(object.name)} has no field ${quote(name)}.${didYouMean(name, columns.keys())}`;
  throw new DataError(code, message, [{ field: name, code: 'unknown_field', message }]);
}

/** Undefined for a formula or a summary, which hold no value. */
export function storageOf(field: Field): Storage | undefined {
  if (field.type === 'password' || field.type === 'secret') return field.type;
  const kind = valueKindOf(field);
  if (kind === 'computed') return undefined;
  if (kind === 'text' || kind === 'time') return 'text';
  if (kind === 'date' || kind === 'datetime') return 'moment';
  return kind === 'number' || kind === 'boolean' ? kind : 'json';
}

/** The sets of fields whose values no two records may share. */
export const uniqueKeysOf = ({ fields, indexes = [] }: ObjectBody): string[][] => [
  ...Object.entries(fields).flatMap(([name, { unique }]) => (unique ? [[name]] : [])),
  ...indexes.flatMap((index) => (index.unique ? [index.fields] : [])),
];

/** Whether a unique key holds across organizations. */
export const isGlobalKey = ({ fields, indexes = [] }: ObjectBody, key: readonly string[]): boolean =>
  (key.length === 1 && own(fields, key[0] ?? '')?.unique === 'global') ||
  indexes.some((index) => index.unique === 'global' && String(index.fields) === String(key));

export const isBlank = (value: unknown): boolean =>
  value === null || value === undefined || value === '' || (Array.isArray(value) && value.length === 0);

/** What a query on an object must know of its table. */
export const tableSetting = (object: ObjectBody, table?: Table): Pick<QuerySetting, 'columns' | 'fieldHeld'> => ({
  columns: table?.managed ? 'managed' : table?.dialect.name === 'postgres' ? 'external' : 'untyped',
  fieldHeld: (holder, name) => (holder === object ? table?.columns.get(name)?.field : undefined),
});
