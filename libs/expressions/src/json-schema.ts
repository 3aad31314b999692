import type { Ajv, AnySchema, Options } from 'ajv';
import { LRUCache } from 'lru-cache';
import { isObject, without } from '@metaledger/json';
import { EXPRESSION_LIMITS } from './limits';
import { load } from './load';
import { compilePattern, measurePattern, type Pattern, patternFault } from './patterns';

/** Says how a value breaks a schema, if it does. A schema may take any time, so the caller must set a limit. */
export type SchemaCheck = (value: unknown) => string | undefined;

/** A schema that is valid, but has a pattern that RE2 cannot run. */
export class SchemaNotRun extends Error {}

function regExp(source: string): Pattern & { toString(): string } {
  const fault = patternFault(source);
  if (fault !== undefined) throw new Error(fault);
  if (!measurePattern(source).canRun) throw new SchemaNotRun(source);
  return { test: (text) => compilePattern(source).test(text), toString: () => source };
}

// With no `loadSchema`, a `$ref` to anywhere else is an error, and nothing is fetched.
const OPTIONS: Options = {
  strict: false,
  logger: false,
  meta: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false, regExp: Object.assign(regExp, { code: 're2' }) },
};

const compiled = new LRUCache<string, SchemaCheck | Error>({ max: 200 });

/** Draft 7, unless `$schema` names a later one. It gives the error for a schema that cannot be used. */
export function compileSchema(schema: unknown): SchemaCheck | Error {
  const text = JSON.stringify(schema);
  if (text.length > EXPRESSION_LIMITS.schemaBytes)
    return new Error(`It is larger than the limit of ${EXPRESSION_LIMITS.schemaBytes} bytes`);
  const check = compiled.get(text) ?? compile(schema);
  compiled.set(text, check);
  return check;
}

function compile(schema: unknown): SchemaCheck | Error {
  const isRecent = isObject(schema) && /20(19|20)/.test(String(schema.$schema));
  const ajv = new (load(isRecent ? 'ajv/dist/2020' : 'ajv') as typeof Ajv)(OPTIONS);
  (load('ajv-formats') as (to: Ajv) => void)(ajv);
  try {
    const validate = ajv.compile((isObject(schema) ? without(schema, ['$async']) : schema) as AnySchema);
    return (value) => (validate(value) === true ? undefined : ajv.errorsText(validate.errors, { dataVar: 'value' }));
  } catch (error) {
    return error as Error;
  }
}
