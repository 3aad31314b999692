import { DataError, NotWritable } from '@metaledger/databases';

/** For a write that a standby, or a user with few rights, can do without. Any other failure is thrown again. */
export function ifReadOnly(error: unknown): undefined {
  if (error instanceof NotWritable || (error instanceof DataError && error.code === 'VALIDATION_FAILED'))
    return undefined;
  throw error;
}
