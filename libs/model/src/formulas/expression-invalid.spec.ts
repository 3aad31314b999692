import { finish, standingFindings } from '@metaledger/catalog';
import { dealWith, formula, lookup, object, script, text } from '../../../catalog/src/testing/bodies';
import { given, save, types } from '../../../catalog/src/testing/given';
import { Definition } from '../definitions/definition';

const trying = (source, more = {}) =>
  given(save('object', object('account'))).when(
    save(
      'object',
      dealWith({
        due: { type: 'date' },
        pin: { type: 'password' },
        extra: { type: 'json' },
        account: lookup('account'),
        result: formula(source, more),
      }),
    ),
  );

const marked = (source, { issues: [{ range }] }) => source.slice(range.start, range.end);

it.each([
  ['record.amount +* 2', '*'],
  ['record.amount +', '+'],
  ["'unclosed", "'unclosed"],
  ['daysBetwen(today(), record.due)', 'daysBetwen'],
  ['record.title.StartsWith("a")', 'StartsWith'],
  ['1 + record.title * 2', 'record.title * 2'],
  ['record.amount == "ten"', 'record.amount == "ten"'],
  ['record.amount && true', 'record.amount'],
  ['abs(record.account.title)', 'record.account.title'],
  ['upper()', 'upper()'],
  ['matches(record.title, "(")', '"("'],
  ['record.pin == "1234"', 'record.pin'],
])('refuses %s at %s', (source, part) => {
  const refusal = trying(source).thenRefused('INVALID_METADATA', {
    rule: 'expression-invalid',
    path: 'fields.result.expression',
  });
  expect(marked(source, refusal)).toBe(part);
});

it.each([
  ['1 + record.amuont', 'amuont'],
  ['has(previous.nope)', 'nope'],
  ["record['nope']", 'nope'],
  ['record . account . titel', 'titel'],
  ['[1].exists(n, n > record.nope)', 'nope'],
  ['record.title.length', 'title'],
])('finds the unknown field in %s', (source, part) => {
  expect(marked(source, trying(source).thenRefused('INVALID_METADATA', { rule: 'expression-field-unknown' }))).toBe(
    part,
  );
});

it.each([
  'record.amount == null ? 0 : record.amount * 1.5 + 2 % 3',
  "record.amount > 0 ? 'some' : null",
  "record.due < now() && record.due > '2026-01-01' && record.due + duration('24h') > today()",
  "'Due ' + record.due + ': ' + string(record.amount)",
  "record.extra.any.depth == 'record.nope' // record.nope",
  "[{'nope': 1}].map(record, record.nope).size() + size(record.title) / 2.5",
  "record.title in ['a', 1] || record.?account.title.orValue('') == ''",
  "round(max(record.amount, 1, 2.5), 2) + len(joinNonEmpty([record.title, record.created_by], ' '))",
])('accepts %s', (source) => trying(source).thenAdvises());

it('holds a formula to its returnType, and a condition to true or false', () => {
  trying('record.title', { returnType: 'number' }).thenRefused('INVALID_METADATA', {
    message: 'The expression must give a number, but gives text.',
  });
  given()
    .when(save('object', dealWith({}, { validations: [script({ dialect: 'cel', source: 'record.amount + 1' })] })))
    .thenRefused('INVALID_METADATA', { rule: 'expression-invalid', path: 'validations.0.condition.source' });
});

it('states its limits, and judges no other dialect', () => {
  trying(`${'('.repeat(70)}1${')'.repeat(70)}`).thenRefused('INVALID_METADATA', {
    message: expect.stringContaining('64 levels'),
  });
  trying(`1${'+1'.repeat(2100)}`).thenRefused('INVALID_METADATA', { message: expect.stringContaining('4096') });
  trying({ dialect: 'js', source: 'a ?? +* b' }).thenAdvises({ rule: 'expression-not-run' });
});

it('refuses a change of type that breaks an expression in another object', () => {
  given(
    save('object', object('account')),
    save('object', dealWith({ account: lookup('account'), half: formula('record.account.amount / 2') })),
  )
    .when(save('object', object('account', { fields: { amount: text } }), { force: true }))
    .thenRefused('INVALID_METADATA', { rule: 'expression-invalid', item: { name: 'deal' } });
});

it('lets an old catalog keep what it has, and lists it', () => {
  const old = dealWith({ broken: formula('1 +') });
  const { catalog, when } = given();
  catalog.put({
    ref: { type: 'object', name: 'deal' },
    version: 1,
    activeVersion: 1,
    active: Definition.of(types.require('object'), old),
  });
  expect(finish(standingFindings(catalog))).toMatchObject([{ rule: 'expression-invalid' }]);
  when(save('object', { ...old, label: 'Deal' })).thenAppends('ItemSaved');
});
