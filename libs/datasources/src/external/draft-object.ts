import { sha256 } from '@metaledger/json';
import type { Field, ObjectBody } from '@metaledger/model';
import { isNumeric, type RemoteColumn, type RemoteTable } from '../drivers/connection';
import { keyOf } from './binding';
import { fieldTypeFor } from './introspection';

const digestOf = (name: string): string => sha256(name).slice(-8);

/** A name in another script has no letters left, so a digest of it keeps such names apart. */
function snakeCase(name: string): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .toLowerCase();
  const snake = words
    .replace(/[^a-z0-9_]+/g, '_')
    .replace(/^_+|_+$/g, '')
    .slice(0, 110);
  const isLost = snake === '' || /(?![a-z0-9])[\p{L}\p{N}\p{So}]/u.test(words);
  return [/^[a-z]/.test(snake) ? '' : 'x', snake, isLost ? digestOf(name) : ''].filter(Boolean).join('_');
}

/** What is known of the datasource that a table is in. */
export interface Neighbours {
  datasource: string;
  defaultSchema: string;
  tables: readonly RemoteTable[];
  /** The objects that are bound to it already. */
  objects: readonly ObjectBody[];
}

const isBoundTo = ({ name, external }: ObjectBody, table: RemoteTable, defaultSchema: string): boolean =>
  (external?.remoteSchema ?? defaultSchema) === (table.schema ?? defaultSchema) &&
  isNamed(table, external?.remoteName ?? name);

/** SQLite, whose tables have no schema, ignores case. */
const isNamed = (table: RemoteTable, name: string): boolean =>
  table.schema === undefined ? table.name.toLowerCase() === name.toLowerCase() : table.name === name;

/** "Order Details" and "order_details" would get one name, so the second to be imported gets a digest too. */
function objectNameFor(table: RemoteTable, { objects, defaultSchema }: Neighbours): string {
  const name = snakeCase(table.name);
  const holder = objects.find((object) => object.name === name);
  return !holder || isBoundTo(holder, table, defaultSchema)
    ? name
    : `${name}_${digestOf(`${table.schema ?? ''}.${table.name}`)}`;
}

const idColumnOf = ({ columns }: RemoteTable): RemoteColumn | undefined =>
  columns.find(({ name }) => name.toLowerCase() === 'id');

/** An object definition for some columns of a table, which a save accepts as it is. */
export function draftObject(
  table: RemoteTable,
  columns: readonly RemoteColumn[],
  neighbours: Neighbours,
  name = objectNameFor(table, neighbours),
): ObjectBody {
  const fields = new Map<string, Field>();
  const columnMap: [string, string][] = [];
  const key = keyOf(table, idColumnOf(table));
  for (const column of columns) {
    const wanted = snakeCase(column.name);
    if (wanted === 'id' && key.length === 1 && key[0] === column) continue;
    let field = wanted;
    for (let copy = 2; fields.has(field) || field === 'id'; copy++) field = `${wanted}_${copy}`;
    const required = !column.nullable && !column.generated && { required: true };
    fields.set(field, {
      ...kindOf(column, lookedUp(column, table, name, neighbours)),
      label: column.name,
      ...required,
      ...filling(column),
    });
    if (field !== column.name) columnMap.push([column.name, field]);
  }
  const { datasource, defaultSchema } = neighbours;
  const external = {
    remoteName: table.name,
    ...((table.schema ?? defaultSchema) !== defaultSchema && { remoteSchema: table.schema }),
    ...(columnMap.length > 0 && { columnMap: Object.fromEntries(columnMap) }),
  };
  return { name, label: table.name, datasource, external, fields: Object.fromEntries(fields) };
}

/** What the database puts into a column by itself. This service runs no default in the dialect `sql`. */
function filling({ generated, hasDefault, trigger }: RemoteColumn): Partial<Field> {
  if (generated) return { readonly: true, system: true };
  const source = trigger === 'assigns' ? 'trigger' : hasDefault ? 'default' : undefined;
  return source === undefined ? {} : { defaultValue: { dialect: 'sql', source } };
}

function kindOf(column: RemoteColumn, reference: string | undefined): Field {
  if (reference !== undefined)
    return { type: 'lookup', reference, ...(isNumeric(column.shape) && { format: 'number' }) };
  const options = column.labels?.map((value) => ({ value, label: value }));
  return options
    ? { type: column.isArray ? 'multiselect' : 'select', options }
    : { type: fieldTypeFor(column), ...digitsIn(column) };
}

function digitsIn({ shape, sqlType }: RemoteColumn): Partial<Field> {
  const [, precision, scale] = (shape === 'decimal' && /\(\s*(\d+)\s*,\s*(\d+)\s*\)$/.exec(sqlType)) || [];
  return Number(precision) >= Number(scale) ? { precision: Number(precision), scale: Number(scale) } : {};
}

/** The object whose ids a foreign key holds, if its table is imported, or is this one. */
function lookedUp(
  column: RemoteColumn,
  home: RemoteTable,
  homeName: string,
  neighbours: Neighbours,
): string | undefined {
  const { references } = column;
  if (!references || !['text', 'number'].includes(fieldTypeFor(column))) return undefined;
  const table = neighbours.tables.find(
    (other) => other.schema === references.schema && isNamed(other, references.table),
  );
  const [key, ...more] = table ? keyOf(table, idColumnOf(table)) : [];
  if (!table || !key || more.length > 0 || (references.column ?? key.name).toLowerCase() !== key.name.toLowerCase())
    return undefined;
  return table === home
    ? homeName
    : neighbours.objects.find((object) => isBoundTo(object, table, neighbours.defaultSchema))?.name;
}
