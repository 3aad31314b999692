import { divided, extension, formula, lookup, object, script, shared, text } from '../testing/bodies';
import { apply, given, north, save } from '../testing/given';

const app = apply({
  objects: [
    object('payroll', { fields: { amount: { type: 'number' }, deal: lookup('deal') } }),
    divided('deal', { payroll: lookup('payroll') }),
    shared('country', { payroll: lookup('payroll') }),
  ],
});
const adding = (fields, more = {}, on = 'deal') => save('object_extension', extension(on, fields, more), north);
const sum = { type: 'summary', summaryOperations: { object: 'payroll', field: 'amount', function: 'sum' } };

it.each([
  ['a lookup', adding({ peek: lookup('payroll') })],
  ['a summary', adding({ peek: sum })],
  ["a formula over the object's own lookup", adding({ peek: formula('record.payroll.amount') })],
  ['a formula through a shared object', adding({ at: lookup('country'), peek: formula('record.at.payroll.amount') })],
  ['a validation', adding({}, { validations: [script('record.payroll.amount > 5')] })],
  ['its own object', save('object', object('visit', { fields: { peek: lookup('payroll') } }), north)],
])('keeps an organization from an object without tenancy, by %s', (_, step) => {
  const { issues } = given(app).when(step).thenRefused('INVALID_METADATA');
  expect(new Set(issues.map(({ rule }) => rule))).toEqual(new Set(['out-of-reach']));
});

it('accepts lookups to divided, shared and own objects', () => {
  given(app, save('object', object('visit'), north))
    .when(adding({ a: lookup('deal'), b: lookup('country'), c: lookup('visit') }))
    .thenAdvises();
});

it("refuses a value that is unique across organizations, since a clash would tell of another's records", () => {
  given(app)
    .when(adding({ code: { ...text, unique: 'global' } }))
    .thenRefused('INVALID_METADATA', { rule: 'out-of-reach', path: 'fields.code.unique' });
});

it('refuses fields on a shared object, and warns that those on an undivided one hold no values', () => {
  given(app)
    .when(adding({ note: text }, {}, 'country'))
    .thenRefused('INVALID_METADATA', { rule: 'out-of-reach', path: 'extend' });
  given(app)
    .when(adding({ note: text }, {}, 'payroll'))
    .thenAdvises({ rule: 'metadata-only' });
});

it("judges an organization's fields again when the environment closes an object", () => {
  given(app, adding({ at: lookup('country') }))
    .when(save('object', object('country', { fields: shared('country', { payroll: lookup('payroll') }).fields })))
    .thenRefused('INVALID_METADATA', { rule: 'out-of-reach', item: north });
});

it('keeps an organization to what the API offers', () => {
  const limited = apply({
    objects: [
      { ...shared('cost'), enable: { apiEnabled: false } },
      { ...divided('entry'), enable: { apiMethods: ['get', 'create'] } },
      divided('deal'),
    ],
  });
  for (const step of [
    adding({ cost: lookup('cost') }),
    adding({ deal: { ...lookup('deal'), deleteBehavior: 'cascade' } }, {}, 'entry'),
  ])
    given(limited).when(step).thenRefused('INVALID_METADATA', { rule: 'out-of-reach' });
  given(limited, adding({ entry: lookup('entry') }))
    .when(save('object', { ...divided('entry'), enable: { apiEnabled: false } }))
    .thenRefused('INVALID_METADATA', { rule: 'out-of-reach' });
});
