export type DataErrorCode =
  | 'OBJECT_NOT_FOUND'
  | 'OBJECT_API_DISABLED'
  | 'OBJECT_API_METHOD_NOT_ALLOWED'
  | 'RECORD_NOT_FOUND'
  | 'VALIDATION_FAILED'
  | 'INVALID_FIELD'
  | 'INVALID_FILTER'
  | 'INVALID_SORT'
  | 'UNIQUE_VIOLATION'
  | 'CONCURRENT_UPDATE'
  | 'DELETE_RESTRICTED'
  | 'EXTERNAL_WRITE_FORBIDDEN'
  | 'QUERY_TIMEOUT'
  | 'DATASOURCE_REFUSED'
  | 'DATASOURCE_UNAVAILABLE';

export interface FieldFlaw {
  field: string;
  code: string;
  message: string;
  /** The name of the validation that it breaks. */
  rule?: string;
  /** The record's place in a batch. */
  index?: number;
}

/** Its message is shown to callers, so it holds no credential and no server path. */
export class DataError extends Error {
  override readonly name = 'DataError';

  /** For an object's old name, the one that it has now. */
  declare renamedTo?: string;
  /** In a batch, the place of the row that was refused. */
  declare index?: number;

  constructor(
    readonly code: DataErrorCode,
    message: string,
    readonly fields?: readonly FieldFlaw[],
  ) {
    super(message);
  }
}

export const unavailable = (reason: string): DataError => new DataError('DATASOURCE_UNAVAILABLE', reason);

/** The datasource can perhaps be read, but not written: it is a standby, its disk is full, or our user lacks the right. */
export class NotWritable extends DataError {}

/** The work passed its time limit. The datasource may be down, or the query may ask too much. */
export class OutOfTime extends DataError {}

/** The database is well, and says no to these values or this query. */
export const refusedByDatabase = (reason: string): DataError =>
  new DataError('VALIDATION_FAILED', `The database refused it: ${reason}.`, []);

export const fieldError = (code: DataErrorCode, flaws: readonly FieldFlaw[]): DataError =>
  new DataError(
    code,
    flaws
      .slice(0, 5)
      .map(({ message }) => message)
      .join(' '),
    flaws.slice(0, 1000),
  );
