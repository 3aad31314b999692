import { createContext, Script } from 'node:vm';
import { jsonOf } from '@metaledger/datasources';
import { compilePattern, EXPRESSION_LIMITS, NotComputed, patternCost, type SchemaCheck } from '@metaledger/expressions';
import { isEmailAddress, isUrl } from '@metaledger/model';

function isJson(text: string): boolean {
  return jsonOf(text) !== text;
}

export const FORMAT_CHECKS: Readonly<Record<string, (text: string) => boolean>> = {
  email: isEmailAddress,
  url: isUrl,
  phone: (text) => /^\+?[\d\s().-]{5,30}$/.test(text) && text.replace(/\D/g, '').length >= 5,
  json: isJson,
};

export function matchesPattern(pattern: string, text: string): boolean | NotComputed {
  if (patternCost(pattern, text) > EXPRESSION_LIMITS.expressionSteps)
    return new NotComputed('The text is too long for its pattern');
  try {
    return compilePattern(pattern).test(text);
  } catch {
    return new NotComputed('Its pattern is not valid');
  }
}

const SCHEMA_LIMIT_MS = 250;
const timed: { script?: Script; context?: { work?: () => unknown } } = {};

/** References that branch can make a schema take any time, and only V8 itself can cut running code off. */
export function fitsSchema(check: SchemaCheck, value: unknown): boolean | NotComputed {
  const context = (timed.context ??= createContext({}));
  context.work = () => check(value) === undefined;
  try {
    return (timed.script ??= new Script('work()')).runInContext(context, { timeout: SCHEMA_LIMIT_MS }) as boolean;
  } catch {
    return new NotComputed(`Its schema gives no answer within the limit of ${SCHEMA_LIMIT_MS} ms`);
  } finally {
    context.work = undefined;
  }
}
