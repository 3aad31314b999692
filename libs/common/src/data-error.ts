export type DataErrorCode =
  | 'OBJECT_NOT_FOUND'
  | 'RECORD_NOT_FOUND'
  | 'VALIDATION_FAILED'
  | 'INVALID_FIELD'
  | 'INVALID_FILTER'
  | 'INVALID_SORT'
  | 'UNIQUE_VIOLATION'
  | 'DELETE_RESTRICTED'
  | 'EXTERNAL_WRITE_FORBIDDEN'
  | 'DATASOURCE_UNAVAILABLE';

export interface FieldFlaw {
  field: string;
  code: string;
  message: string;
  /** The record's place in a batch. */
  index?: number;
}

/** Its message is shown to callers, so it holds no credential and no server path. */
export class DataError extends Error {
  override readonly name = 'DataError';

  constructor(
    readonly code: DataErrorCode,
    message: string,
    readonly fields?: readonly FieldFlaw[],
  ) {
    super(message);
  }
}

export const unavailable = (reason: string): DataError => new DataError('DATASOURCE_UNAVAILABLE', reason);

/** The datasource can be read, but not written: it is a standby, or its disk is full. */
export class NotWritable extends DataError {
  constructor(reason: string) {
    super('DATASOURCE_UNAVAILABLE', reason);
  }
}

export const fieldError = (code: DataErrorCode, flaws: readonly FieldFlaw[]): DataError =>
  new DataError(
    code,
    flaws
      .slice(0, 5)
      .map(({ message }) => message)
      .join(' '),
    flaws.slice(0, 1000),
  );
