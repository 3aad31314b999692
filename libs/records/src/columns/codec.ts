import { randomBytes, scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { columnKeyOf } from '@metaledger/catalog';
import { type Cells, isNumeric, isoTimeOf, jsonOf, type Shape } from '@metaledger/datasources';
import { Digits, fitsDouble, isDecimal, isObject, printExact } from '@metaledger/json';
import { isFarTime, isLookup, valueKindOf } from '@metaledger/model';
import type { Sealer } from '@metaledger/secrets';
import type { Column, Table } from './table';

/** Stands for a password or a secret in a read. Sent back, it leaves the value as it is. */
export const MASK = '••••••••';

const derive = promisify<string, Buffer, number, Buffer>(scrypt);

/** What a secret's seal is bound to, by the keys of its table and its column. */
export const ownerOfSecret = (table: string, column: string): string => `${table}.${column}`;

/** A password is hashed and a secret is sealed. Neither is ever read back through the service. */
export async function conceal(
  sealer: Sealer,
  { placement }: Table,
  { storage, name }: Column,
  value: string,
): Promise<string> {
  if (storage === 'secret')
    return JSON.stringify(sealer.seal(value, ownerOfSecret(placement.table, columnKeyOf(placement, name))));
  const salt = randomBytes(16);
  return `scrypt$${salt.toString('base64')}$${(await derive(value, salt, 32)).toString('base64')}`;
}

/** A time as a table keeps it: a managed one to the millisecond. What is no ISO time is left to the database. */
export function timeFor({ managed }: Table, value: unknown): string {
  // A checked time in this form needs no parsing, and every stamp has it.
  if (typeof value === 'string' && /^[\d-]{10}T[\d:]{8}\.\d{3}Z$/.test(value)) return value;
  const iso = isoTimeOf(value) ?? String(value);
  return managed ? `${iso.slice(0, 23)}Z` : iso;
}

export const textOfValue = (value: unknown): string => (typeof value === 'string' ? value : printExact(value));

export const isBase64 = (text: string): boolean => Buffer.from(text, 'base64').toString('base64') === text;

/** A time as a read of PostgreSQL may give it, also outside the years 1 to 9999. */
export const isTimeText = (text: string): boolean => isoTimeOf(text) !== undefined || isFarTime(text);

/** A copy of a JSON value in which `change` has replaced each string, number and the like. */
export function mapLeaves(value: unknown, change: (leaf: unknown, path: string) => unknown, path = ''): unknown {
  if (Array.isArray(value)) return value.map((part, at) => mapLeaves(part, change, `${path}/${at}`));
  if (!isObject(value) || value instanceof Digits) return change(value, path);
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, mapLeaves(part, change, `${path}/${key}`)]),
  );
}

/** A checked value, as a parameter for its column. */
export function encode(table: Table, column: Column, value: unknown): unknown {
  const { storage, field, shape, isArray } = column;
  if (value === null) return null;
  if (isArray && Array.isArray(value)) return value.map((member) => memberFor(shape, member));
  if (storage === 'json')
    return shape === 'bytes' && typeof value === 'string' ? Buffer.from(value, 'base64') : printExact(value);
  if (shape === 'bytes' && typeof value === 'string') return Buffer.from(value, 'base64');
  // Dates and times share a managed column, since a field may change from one to the other.
  if (storage === 'moment') {
    const time = timeFor(table, value);
    return !table.managed && field.type === 'date' && time.endsWith('Z') ? time.slice(0, 10) : time;
  }
  if (table.dialect.name === 'postgres')
    return typeof value === 'boolean' && isNumeric(shape) ? Number(value) : textOfValue(value);
  return storage === 'text' && typeof value !== 'number' ? textOfValue(value) : sqliteNumber(table, column, value);
}

function memberFor(shape: Shape, member: unknown): unknown {
  if (member === null) return null;
  if (shape === 'json') return printExact(member);
  return Array.isArray(member) ? member.map((inner) => memberFor(shape, inner)) : textOfValue(member);
}

export const asInt64 = (text: string): bigint | undefined =>
  /^(0|-?[1-9]\d{0,18})$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text) ? BigInt(text) : undefined;

/** The driver binds every number as a double, which a text column would keep as "1.0". */
function sqliteNumber({ managed }: Table, { storage, shape }: Column, value: unknown): unknown {
  if (typeof value === 'boolean') return BigInt(value);
  const text = textOfValue(value);
  if (shape === 'text' || (managed && storage === 'text')) return text;
  return asInt64(text) ?? (isDecimal(text) || /^-?Infinity$/.test(text) ? Number(text) : text);
}

/** A number, unless a double would lose digits of it. A float is one to begin with. */
function numberOf(text: string, shape: Shape): number | string {
  if (!isDecimal(text)) return text;
  const number = Number(text);
  return shape === 'float' || (Math.abs(number) <= Number.MAX_SAFE_INTEGER && fitsDouble(text)) ? number : text;
}

/** An external table may hold anything. A value that does not fit its field is served as it is. */
export function decode({ dialect, managed }: Table, column: Column, cell: Cells[number]): unknown {
  if (cell === null) return null;
  const { storage, field, shape } = column;
  if (storage === 'password' || storage === 'secret') return MASK;
  if (storage === 'json') return jsonOf(cell);
  const isPostgres = dialect.name === 'postgres';
  if (shape === 'boolean' && isPostgres) return cell === 't';
  if (storage === 'text' && !(field.format === 'number' && !managed && isLookup(field))) {
    const text = String(cell);
    return (
      field.options?.find(({ value }) => typeof value !== 'string' && JSON.stringify(value) === text)?.value ?? text
    );
  }
  if (storage === 'boolean' && /^[01]$/.test(String(cell))) return Number(cell) === 1;
  const iso =
    storage === 'moment'
      ? managed && !isPostgres && String(cell).length === 24
        ? String(cell)
        : isoTimeOf(cell)
      : undefined;
  if (iso !== undefined) return valueKindOf(field) === 'date' ? iso.slice(0, 10) : iso;
  // SQLite gives a real as a number, so a text from it has digits that must be kept.
  const mayBeNumber = typeof cell === 'string' && (storage === 'number' || isNumeric(shape));
  return mayBeNumber ? numberOf(cell, isPostgres ? shape : 'decimal') : cell;
}
