import { compileSchema, EXPRESSION_LIMITS, patternRemarks, SchemaNotRun } from '@metaledger/expressions';
import { isObject, nameAt, own, quote } from '@metaledger/json';
import { type ObjectBody, VALIDATION_NEEDS } from '../../fields/object-shape';
import type { Flaw } from '../../findings/finding';
import { reportInvalid } from '../../formulas/expression-invalid';
import { reportNotRun } from '../../formulas/expression-not-run';
import type { Reader } from '../../references/reader';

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

/** A validation must have what its type needs, also inside a conditional one, and a JSON Schema that compiles. */
export function validationInvalid({ validations = [] }: ObjectBody): Flaw[] {
  const flaws: Flaw[] = [];
  let schemaBytes = 0;
  const visit = (rule: unknown, path: string, name: string): void => {
    const report = (key: string, message: string, more?: Partial<Flaw>): void => {
      flaws.push({
        rule: RULE,
        path: `${path}.${key}`,
        target: `${name} ${key}`,
        message,
        hint: 'Mend the validation.',
        ...more,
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
    if (rule.type === 'format' && rule.regex === undefined && !FORMATS.includes(String(rule.format)))
      report('format', `This service knows only the formats ${FORMATS.join(', ')}, and runs no other.`, NOT_RUN);
    if (rule.type === 'json_schema' && rule.schema !== undefined) {
      const isTooLarge = (schemaBytes += JSON.stringify(rule.schema).length) > EXPRESSION_LIMITS.schemaBytes;
      const failure = isTooLarge ? new Error("An object's schemas may have 32 KiB in all") : compileSchema(rule.schema);
      if (failure instanceof SchemaNotRun)
        report(
          'schema',
          `The pattern ${quote(failure.message)} cannot be run in linear time, so this service does not run it.`,
          NOT_RUN,
        );
      else if (typeof failure !== 'function')
        report('schema', `The JSON Schema cannot be used: ${quote(failure.message)}.`);
    }
    for (const key of rule.type === 'conditional' ? ['then', 'otherwise'] : [])
      if (rule[key] !== undefined) visit(rule[key], `${path}.${key}`, `${name} ${key}`);
  };
  validations.forEach((rule, at) => visit(rule, `validations.${at}`, rule.name));
  return flaws;
}

const NOT_RUN = { rule: 'expression-not-run', severity: 'warning' } as const;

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
