import { type Field, type FieldType, type ObjectBody, valueKindOf } from '@metaledger/catalog';
import type { RemoteTable } from '../drivers/connection';
import { columnMappedTo, remoteColumnOf } from './binding';

const FIELD_TYPES: [RegExp, FieldType][] = [
  [/^json|\[\]$/, 'json'],
  [/^bool/, 'boolean'],
  [/^(timestamp|datetime)/, 'datetime'],
  [/^date$/, 'date'],
  [/^time/, 'time'],
  [/\b((big|small|tiny|medium)?int(eger|\d)?|real|double|float\d?|numeric|decimal)\b/, 'number'],
];

export const fieldTypeFor = (sqlType: string): FieldType =>
  FIELD_TYPES.find(([pattern]) => pattern.test(sqlType))?.[1] ?? 'text';

function snakeCase(name: string): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .toLowerCase();
  const snake = words
    .replace(/[^a-z0-9_]+/g, '_')
    .replace(/^_+|_+$/g, '')
    .slice(0, 120);
  return /^[a-z]/.test(snake) ? snake : `x_${snake}`;
}

/** An object definition for a table, which a save accepts as it is. */
export function draftObject(
  datasource: string,
  table: RemoteTable,
  defaultSchema: string,
  name = snakeCase(table.name),
): ObjectBody {
  const fields = new Map<string, Field>();
  const columnMap: [string, string][] = [];
  const isKey = (column: string): boolean =>
    table.columns.every((other) => other.primaryKey === (other.name === column)) ||
    (column.toLowerCase() === 'id' && !table.columns.some(({ primaryKey }) => primaryKey));
  for (const column of table.columns) {
    const wanted = snakeCase(column.name);
    if (wanted === 'id' && isKey(column.name)) continue;
    let field = wanted;
    for (let copy = 2; fields.has(field) || field === 'id'; copy++) field = `${wanted}_${copy}`;
    fields.set(field, { type: fieldTypeFor(column.sqlType), label: column.name });
    if (field !== column.name) columnMap.push([column.name, field]);
  }
  const external = {
    remoteName: table.name,
    ...((table.schema ?? defaultSchema) !== defaultSchema && { remoteSchema: table.schema }),
    ...(columnMap.length > 0 && { columnMap: Object.fromEntries(columnMap) }),
  };
  return { name, label: table.name, datasource, external, fields: Object.fromEntries(fields) };
}

export interface Drift {
  kind: 'missing_table' | 'missing_column' | 'type_mismatch';
  column?: string;
  severity: 'error' | 'warning';
}

export function driftOf(object: ObjectBody, table: RemoteTable | undefined): Drift[] {
  if (!table) return [{ kind: 'missing_table', severity: 'error' }];
  return Object.entries(object.fields).flatMap(([name, field]): Drift[] => {
    if (valueKindOf(field) === 'computed') return [];
    const column = remoteColumnOf(object, table, name);
    if (column)
      return fits(field, column.sqlType, table.schema === undefined)
        ? []
        : [{ kind: 'type_mismatch', column: column.name, severity: 'error' }];
    return [{ kind: 'missing_column', column: columnMappedTo(object, name) ?? name, severity: 'error' }];
  });
}

/** SQLite has few types: it keeps dates in text and booleans in integers, and a column may have no type at all. */
function fits(field: Field, sqlType: string, isSqlite: boolean): boolean {
  const [kind, found] = [valueKindOf(field), fieldTypeFor(sqlType)];
  if (sqlType === '' || kind === found) return true;
  if (kind === 'text') return field.reference !== undefined && found === 'number';
  if (kind === 'number') return false;
  if (kind === 'boolean') return isSqlite && found === 'number';
  if (kind === 'date' || kind === 'datetime' || kind === 'time')
    return (isSqlite && found === 'text') || (kind !== 'time' && found.startsWith('date'));
  return found === 'json' || found === 'text';
}
