import { dataset, datasource, listView, object, page } from '../../../catalog/src/testing/bodies';
import { given, itemsOf, save, types } from '../../../catalog/src/testing/given';
import { readItem } from '../input/item';
import { toJsonSchema } from '../schema/shapes';

const withField = (field) => object('deal', { fields: { f: field } });
const withMeasures = (...measures) => dataset('metrics', 'deal', { measures });
const count = { name: 'n', aggregate: 'count' };

it.each([
  ['object', withField({ type: 'txet' }), 'fields.f.type'],
  ['object', withField({ type: 'lookup' }), 'fields.f.reference'],
  [
    'object',
    withField({ type: 'master_detail', reference: 'deal', deleteBehavior: 'set_null' }),
    'fields.f.deleteBehavior',
  ],
  ['object', withField({ type: 'radio' }), 'fields.f.options'],
  ['object', withField({ type: 'number', defaultValue: 'many' }), 'fields.f.defaultValue'],
  ['object', object('deal', { fields: [] }), 'fields'],
  ['object', object('deal', { fields: { 'Bad Name': { type: 'text' } } }), 'fields.Bad Name'],
  ['object', JSON.parse('{"name": "deal", "fields": {"__proto__": {"type": "nothing"}}}'), 'fields.__proto__'],
  ['object', object('deal', { validations: [{ name: 'v', type: 'script', message: 'm' }] }), 'validations.0.condition'],
  ['datasource', datasource('crm', { schemaMode: 'external' }), 'external'],
  ['datasource', datasource('crm', { external: { allowWrites: true } }), 'external'],
  ['datasource', datasource('crm', { driver: 'pg' }), 'config.database'],
  ['datasource', datasource('crm', { external: { credentialsRef: 'hunter2' } }), 'external.credentialsRef'],
  ['dataset', withMeasures(count, count), 'measures.1.name'],
  ['dataset', withMeasures({ name: 'n' }), 'measures.0.aggregate'],
  ['dataset', withMeasures({ name: 'n', aggregate: 'sum' }), 'measures.0.field'],
  ['dataset', withMeasures({ name: 'n', derived: { op: 'sum', of: ['m'] } }), 'measures.0.derived.of.0'],
  ['page', page('home', { kind: 'react' }), 'source'],
  ['view', listView('deal', 'all', { columns: [{ label: 'x' }] }), 'config.columns.0.field'],
  ['view', listView('deal', 'all', { type: 'page' }), 'config.pageName'],
  ['view', { name: 'deal.all', object: 'deal', columns: ['title'] }, 'viewKind'],
  ['view', { name: 'deal.all', object: 'deal', viewKind: 'list', sections: [], columns: 2 }, 'columns'],
  ['view', { name: 'deal', list: { name: 'a/b', columns: [] } }, 'list.name'],
  ['report', { name: 'sums', label: 'x', type: 'joined' }, 'blocks'],
  ['app', { name: 'shop', label: 'x', navigation: [{ id: 'n', label: 'n', type: 'url' }] }, 'navigation.0.url'],
  ['action', { name: 'run', label: 'x' }, 'body'],
])('refuses a malformed %s (%#) at its path', (type, body, path) => {
  given(save('object', object('deal')))
    .when(save(type, body))
    .thenRefused('INVALID_METADATA', { path });
});

describe('reading an item', () => {
  const read = (name, body) => () => readItem(types.require('hook'), name, body);
  const nested = (levels) => JSON.parse(`${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`);
  const sized = (bytes) => ({ name: 'h', a: 'x'.repeat(bytes - '{"name":"h","a":""}'.length) });
  const refusal = (code) => expect.objectContaining({ code });

  it("writes in the URL's name, and refuses another", () => {
    expect(read('on.save', { a: 1 })().text).toBe('{"name":"on.save","a":1}');
    expect(read('one', { name: 'two' })).toThrow(refusal('VALIDATION_ERROR'));
  });

  it.each(['Bad', 'a-b', 'a..b', '1a', 'a'.repeat(129), 'a\n'])('refuses the name %j', (name) => {
    expect(read(name, {})).toThrow(refusal('INVALID_REQUEST'));
  });

  it('holds to the limits exactly', () => {
    expect(read('h', nested(64))).not.toThrow();
    expect(read('h', nested(65))).toThrow(/64 levels/);
    expect(read('h', sized(512 * 1024))).not.toThrow();
    expect(read('h', sized(512 * 1024 + 1))).toThrow(refusal('PAYLOAD_TOO_LARGE'));
    expect(read('h', JSON.parse('{"a": 1e999}'))).toThrow(/number/);
  });
});

it('folds plurals in either case, and names what is wrong with a bundle', () => {
  expect(
    itemsOf({ emailTemplates: [{ name: 'a' }], capabilities: [{ name: 'b' }] }).items.map(({ ref }) => ref.type),
  ).toEqual(['email_template', 'capability']);
  expect(() => itemsOf({ objcts: [] })).toThrow(/"objcts".*"objects"/);
  expect(() => itemsOf({ pages: [page('home'), page('home')] })).toThrow(/"home" twice/);
});

it('describes the keys of any value in JSON Schema too', () => {
  expect(toJsonSchema(types.require('object').schema)).toMatchObject({
    required: ['name', 'fields'],
    properties: { tenancy: {}, label: { type: 'string' } },
  });
});

it("knows a dashboard's gap, and checks it", () => {
  const flawsOf = (gap) => readItem(types.require('dashboard'), 'board', { label: 'Board', widgets: [], gap }).flaws;
  expect(flawsOf(8)).toEqual([]);
  expect(flawsOf('wide')).toMatchObject([{ rule: 'shape', path: 'gap' }]);
});

it('lets no fault in one field hide the broken references of the others', () => {
  const fields = {
    bad: { type: 'txet' },
    owner: { type: 'lookup', reference: 'nobody' },
    sum: { type: 'formula', expression: 'record.bad + record.cots' },
  };
  given()
    .when(save('object', { name: 'deal', fields, nameField: 'bad' }))
    .thenRefused(
      'INVALID_METADATA',
      { rule: 'shape' },
      { rule: 'object-reference-unknown' },
      { rule: 'expression-field-unknown' },
    );
});
