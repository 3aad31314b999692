export const RECORD_ERRORS = [
  'OBJECT_NOT_FOUND',
  'OBJECT_API_DISABLED',
  'OBJECT_API_METHOD_NOT_ALLOWED',
  'DATASOURCE_REFUSED',
  'DATASOURCE_UNAVAILABLE',
] as const;

export const FIND_ERRORS = [...RECORD_ERRORS, 'INVALID_FIELD', 'INVALID_FILTER', 'INVALID_SORT'] as const;

export const WRITE_ERRORS = [
  ...RECORD_ERRORS,
  'VALIDATION_FAILED',
  'INVALID_FIELD',
  'UNIQUE_VIOLATION',
  'EXTERNAL_WRITE_FORBIDDEN',
] as const;

/** Marks a request as one of the API's. */
export const byApi = <Request extends object>(request: Request): Request & { usesApi: boolean } =>
  Object.assign(request, { usesApi: true });
