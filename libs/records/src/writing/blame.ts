import { DataError, fieldError } from '@metaledger/databases';
import { quote } from '@metaledger/json';
import { textOfValue } from '../columns/codec';
import type { Table } from '../columns/table';
import type { Values } from '../rules/value-checks';

/** PostgreSQL cannot index a value of much more than this. */
const LONG_BYTES = 2000;

/** A database's refusal rarely says which field it means. This finds those that its message names or quotes. */
export function namingFields(error: unknown, table: Table, batch: readonly Values[]): unknown {
  if (
    !(error instanceof DataError) ||
    error.fields?.length ||
    !['UNIQUE_VIOLATION', 'VALIDATION_FAILED'].includes(error.code)
  )
    return error;
  const { code, message } = error;
  const empty = [...table.columns.values()].findLast(({ physical }) =>
    message.includes(`null value in column "${physical}"`),
  );
  if (empty)
    return fieldError(code, [{ field: empty.name, code: 'required', message: `${quote(empty.name)} is required.` }]);
  const words = new Set(message.split(/[\s".,:()]+/));
  const written = batch.flatMap((values) => [...values]);
  const isUnique = code === 'UNIQUE_VIOLATION';
  const longest = Number(
    /character(?: varying)?\((\d+)\)/.exec(message)?.[1] ?? (message.includes('index row') ? LONG_BYTES : Infinity),
  );
  const suspects = written.filter(([{ name, physical }, value]) => {
    if (words.has(physical) || (isUnique && name === 'id' && /_metaledger_key|_pkey/.test(message))) return true;
    return typeof value === 'string'
      ? message.includes(`"${value}"`) || Buffer.byteLength(value) > longest
      : message.includes(`"${textOfValue(value)}"`);
  });
  const names = [...new Set(suspects.map(([{ name }]) => name))];
  const said = isUnique && names.length > 0 ? `Another record has the same "${names.join('" and "')}".` : message;
  return new DataError(
    code,
    said,
    names.map((field) => ({ field, code: isUnique ? 'unique' : 'refused', message: said })),
  );
}
