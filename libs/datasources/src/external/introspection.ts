import type { Placement } from '@metaledger/catalog';
import { type Field, type FieldType, type ObjectBody, valueKindOf } from '@metaledger/model';
import type { RemoteColumn, RemoteTable, Shape } from '../drivers/connection';
import { columnMappedTo, remoteColumnOf } from './binding';

const FIELD_TYPES: Partial<Record<Shape, FieldType>> = {
  integer: 'number',
  decimal: 'number',
  float: 'number',
  boolean: 'boolean',
  date: 'date',
  timestamp: 'datetime',
  instant: 'datetime',
  time: 'time',
  json: 'json',
};

export const fieldTypeFor = ({ shape, isArray }: Pick<RemoteColumn, 'shape' | 'isArray'>): FieldType =>
  isArray ? 'json' : (FIELD_TYPES[shape] ?? 'text');

export interface Drift {
  kind: 'missing_table' | 'missing_column' | 'type_mismatch';
  column?: string;
  severity: 'error' | 'warning';
}

export function driftOf(object: ObjectBody, table: RemoteTable | undefined, placement: Placement): Drift[] {
  if (!table) return [{ kind: 'missing_table', severity: 'error' }];
  return Object.entries(object.fields).flatMap(([name, field]): Drift[] => {
    if (valueKindOf(field) === 'computed') return [];
    const column = remoteColumnOf(object, table, name, placement);
    if (column)
      return fits(field, column, table.schema === undefined)
        ? []
        : [{ kind: 'type_mismatch', column: column.name, severity: 'error' }];
    return [{ kind: 'missing_column', column: columnMappedTo(object, name) ?? name, severity: 'error' }];
  });
}

/** SQLite has few types: it keeps dates in text and booleans in integers, and a column may have no type at all. */
function fits(field: Field, column: RemoteColumn, isSqlite: boolean): boolean {
  const [kind, found] = [valueKindOf(field), fieldTypeFor(column)];
  if (column.sqlType === '' || kind === found) return true;
  if (kind === 'text') return field.reference !== undefined && found === 'number';
  if (kind === 'number') return false;
  if (kind === 'boolean') return isSqlite && found === 'number';
  if (kind === 'date' || kind === 'datetime' || kind === 'time')
    return (isSqlite && (found === 'text' || found === 'number')) || (kind !== 'time' && found.startsWith('date'));
  return found === 'json' || found === 'text';
}
