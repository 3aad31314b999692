import { compileSchema, EXPRESSION_LIMITS, patternRemarks, SchemaNotRun } from '@metaledger/expressions';
import { isObject, type JsonObject, nameAt, own, quote } from '@metaledger/json';
import { type ObjectBody, VALIDATION_NEEDS } from '../../fields/object-shape';
import type { Flaw } from '../../findings/finding';
import { reportInvalid } from '../../formulas/expression-invalid';
import { reportNotRun } from '../../formulas/expression-not-run';
import { child, type Reader } from '../../references/reader';

const RULE = 'validation-invalid';

/** Reads the `regex` of a format validation. */
export const regexInvalid: Reader = (place) => {
  const { value } = place;
  if (typeof value !== 'string') return;
  const { fault, notRun } = patternRemarks(value, { start: 0, end: value.length });
  if (fault) reportInvalid(place, value, fault);
  if (notRun) reportNotRun(place, value, notRun);
};

export const FORMATS = ['email', 'url', 'phone', 'json'];

/** Reads a validation for a format or a JSON Schema that this service cannot hold a value to. */
export const checkNotRun: Reader = (place) => {
  const { type, regex, format, schema } = place.value as JsonObject;
  if (type === 'format' && regex === undefined && !FORMATS.includes(String(format))) {
    const message = `This service knows only the formats ${FORMATS.join(', ')}.`;
    reportNotRun(child(place, 'format', format), String(format), { message, hint: 'Give a "regex" in its place.' });
  }
  const isSmall = type === 'json_schema' && JSON.stringify(schema ?? true).length <= EXPRESSION_LIMITS.schemaBytes;
  const failure = isSmall && compileSchema(schema ?? true);
  if (!(failure instanceof SchemaNotRun)) return;
  const message = `The pattern ${quote(failure.message)} cannot be run in linear time.`;
  reportNotRun(child(place, 'schema', schema), failure.message, { message, hint: 'Use a simpler pattern.' });
};

/** A validation must have what its type needs, also inside a conditional one, and a JSON Schema that compiles. */
export function validationInvalid({ validations = [] }: ObjectBody): Flaw[] {
  const flaws: Flaw[] = [];
  let schemaBytes = 0;
  const visit = (rule: unknown, path: string, name: string): void => {
    const report = (key: string, message: string): void => {
      flaws.push({
        rule: RULE,
        path: `${path}.${key}`,
        target: `${name} ${key}`,
        message,
        hint: 'Mend the validation.',
      });
    };
    const needs = own(VALIDATION_NEEDS, nameAt(rule, 'type') ?? '');
    if (!needs || !isObject(rule)) {
      report('type', `A validation has one of the types ${Object.keys(VALIDATION_NEEDS).join(', ')}.`);
      return;
    }
    for (const key of needs) {
      const [fits, expected] = own(FORMS, key) ?? [() => true, ''];
      if (rule[key] === undefined || !fits(rule[key]))
        report(key, `This validation needs "${key}"${expected && `, as ${expected}`}.`);
    }
    if (rule.type === 'json_schema' && rule.schema !== undefined) {
      const isTooLarge = (schemaBytes += JSON.stringify(rule.schema).length) > EXPRESSION_LIMITS.schemaBytes;
      const failure = isTooLarge ? new Error("An object's schemas may have 32 KiB in all") : compileSchema(rule.schema);
      if (typeof failure !== 'function' && !(failure instanceof SchemaNotRun))
        report('schema', `The JSON Schema cannot be used: ${quote(failure.message)}.`);
    }
    for (const key of rule.type === 'conditional' ? ['then', 'otherwise'] : [])
      if (rule[key] !== undefined) visit(rule[key], `${path}.${key}`, `${name} ${key}`);
  };
  validations.forEach((rule, at) => visit(rule, `validations.${at}`, rule.name));
  return flaws;
}

const isExpression = (value: unknown): boolean => typeof value === 'string' || nameAt(value, 'dialect') !== undefined;

const FORMS: Record<string, [fits: (value: unknown) => boolean, expected: string]> = {
  condition: [isExpression, 'an expression'],
  when: [isExpression, 'an expression'],
  field: [(value) => typeof value === 'string', "a field's name"],
  transitions: [
    (value) => isObject(value) && Object.values(value).every(Array.isArray),
    'a map from a state to a list of states',
  ],
};
