import { randomBytes, scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import { valueKindOf } from '@metaledger/catalog';
import type { Row, Sealer } from '@metaledger/datasources';
import { type Column, isConcealed, type Table } from './table';

/** Stands for a password or a secret in a read. Sent back, it leaves the value as it is. */
export const MASK = '••••••••';

const derive = promisify<string, Buffer, number, Buffer>(scrypt);

/** A time with no zone is taken as UTC. */
export function instantOf(text: string): Date {
  const iso = text.replace(' ', 'T');
  return new Date(iso.includes('T') && !/(Z|[+-]\d\d:?\d\d)$/.test(iso) ? `${iso}Z` : iso);
}

/** Outside these years an ISO time no longer sorts as text. */
export const isWithinYears = (instant: Date): boolean => /^(?!0000)\d{4}-/.test(instant.toISOString());

/** A checked value, as its column takes it. */
export function encode({ dialect, managed }: Table, { storage, field, sqlType }: Column, value: unknown): unknown {
  if (value === null || (sqlType.endsWith('[]') && Array.isArray(value))) return value;
  if (/^(bytea|blob)$/.test(sqlType) && typeof value === 'string') return Buffer.from(value, 'base64');
  if (storage === 'json') return JSON.stringify(value);
  if (storage === 'boolean') return dialect.boolean(value === true);
  if (storage === 'number') return value;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (storage !== 'moment') return text;
  // Dates and times share a managed column, since a field may change from one to the other.
  const iso = instantOf(text).toISOString();
  return !managed && field.type === 'date' ? iso.slice(0, 10) : iso;
}

/** A password is hashed and a secret is sealed. Neither is ever read back through the service. */
export async function conceal(
  sealer: Sealer,
  { object }: Table,
  { storage, name }: Column,
  value: string,
): Promise<string> {
  if (storage === 'secret') return JSON.stringify(sealer.seal(value, `${object.name}.${name}`));
  const salt = randomBytes(16);
  return `scrypt$${salt.toString('base64')}$${(await derive(value, salt, 32)).toString('base64')}`;
}

/** Columns are selected under their positions, since a field's name may be too long for an alias. */
export const aliasAt = (position: number): string => `c${position}`;

export const decodeRow = (columns: readonly Column[], row: Row): Row =>
  Object.fromEntries(columns.map((column, at) => [column.name, decode(column, row[aliasAt(at)] ?? null)]));

/** An external table may hold anything. A value that does not fit its field is served as it is. */
function decode(column: Column, value: unknown): unknown {
  if (value === null) return null;
  if (isConcealed(column)) return MASK;
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  const { storage, field } = column;
  if (storage === 'boolean' && (value === 0 || value === 1)) return value === 1;
  if (typeof value !== 'string') return storage === 'text' && typeof value === 'number' ? String(value) : value;
  switch (storage) {
    case 'number':
      return value.trim() !== '' && Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER ? Number(value) : value;
    case 'moment': {
      const instant = instantOf(value);
      return Number.isNaN(instant.getTime())
        ? value
        : instant.toISOString().slice(0, valueKindOf(field) === 'date' ? 10 : undefined);
    }
    case 'json':
      try {
        return JSON.parse(value);
      } catch {
        return value;
      }
    default:
      return (
        field.options?.find((option) => typeof option.value !== 'string' && JSON.stringify(option.value) === value)
          ?.value ?? value
      );
  }
}
