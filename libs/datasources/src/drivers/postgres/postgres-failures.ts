import type { DatabaseError } from 'pg';
import {
  codeOf,
  DataError,
  lastingCauseOf,
  NotWritable,
  OutOfTime,
  refusedByDatabase,
  unavailable,
} from '@metaledger/databases';

/** Two transactions were in each other's way. Trying again helps. */
export class LostRace extends DataError {}

/** The server, the connection, or a table that is no longer as we knew it. */
const OUTAGE = /^(08|28|3D|3F|53|57|58|F0|XX|HV|55P03|42P01|42703|42P07|42701)/;
const OUR_MISTAKE = ['42601', '42P02', '08P01', '25P02'];

/** What an error of the driver means to a caller. One that our own SQL caused stays as it is, and gives a 500. */
export function translatePostgres(error: unknown): unknown {
  const code = codeOf(error);
  const { message, detail = '', severity, routine } = error as DatabaseError;
  if (message.includes('client password must be'))
    return unavailable('PostgreSQL asks for a password, and the datasource has no secret.');
  // A socket's message may name a path on this server. Its code does not.
  if (severity === undefined)
    return unavailable(
      `PostgreSQL cannot be reached: ${lastingCauseOf(error, 'PEM text in "ssl.ca"') ?? (code || message)}.`,
    );
  // The detail's second half shows the values, which are left out.
  if (code === '23505') return new DataError('UNIQUE_VIOLATION', `${message}. ${detail.split('=', 1)[0] ?? ''}`);
  if (routine === 'exec_stmt_raise') return refusedByDatabase(message);
  const failed = `PostgreSQL failed: ${code.startsWith('58') ? code : message}.`;
  if (severity !== 'FATAL' && OUR_MISTAKE.includes(code)) return error;
  if (code.startsWith('40')) return new LostRace('DATASOURCE_UNAVAILABLE', failed);
  if (code === '57014') return new OutOfTime('DATASOURCE_UNAVAILABLE', failed);
  if (code === '25006' || code === '53100') return new NotWritable('DATASOURCE_UNAVAILABLE', failed);
  if (severity === 'FATAL' || OUTAGE.test(code)) return unavailable(failed);
  if (code === '42501') return new NotWritable('DATASOURCE_REFUSED', `The database refused it: ${message}.`);
  return refusedByDatabase(message);
}
