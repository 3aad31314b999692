import { dealWith } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

const trying = (rule) =>
  given().when(save('object', dealWith({}, { validations: [{ name: 'v', message: 'No.', ...rule }] })));
const withSchema = (schema) => trying({ type: 'json_schema', field: 'title', schema });

it.each([
  { type: 'strng' },
  { $ref: 'https://example.invalid/schema.json' },
  { pattern: '(' },
  { description: 'x'.repeat(40_000) },
])(
  'refuses a JSON Schema that cannot be used (%#)',
  (schema) =>
    void withSchema(schema).thenRefused('INVALID_METADATA', {
      rule: 'validation-invalid',
      path: 'validations.0.schema',
    }),
);

it('refuses a branch that lacks what its type needs, and a pattern that is not valid', () => {
  trying({ type: 'conditional', when: 'true', then: { type: 'script' } }).thenRefused('INVALID_METADATA', {
    path: 'validations.0.then.condition',
  });
  trying({ type: 'format', field: 'title', regex: '[' }).thenRefused('INVALID_METADATA', {
    rule: 'expression-invalid',
  });
});

it('warns of patterns that RE2 cannot run', () => {
  trying({ type: 'format', field: 'title', regex: '(a{999}){999}' }).thenRefused('INVALID_METADATA', {
    rule: 'expression-not-run',
  });
  withSchema({ pattern: '(a)\\1' }).thenRefused('INVALID_METADATA', { rule: 'expression-not-run' });
  withSchema({
    type: 'object',
    properties: { mail: { type: 'string', format: 'email', pattern: '^a' } },
  }).thenAdvises();
});
