import { join } from 'node:path';
import { isObject } from '@metaledger/catalog';
import { loadDefinitions } from '@metaledger/definitions';
import fc from 'fast-check';
import { z } from 'zod';
import { dashboard, datasource, listView, object, page } from '../../libs/catalog/src/testing/bodies';
import { types } from '../../libs/catalog/src/testing/given';
import { conforms } from '../../libs/catalog/src/types/conforms';
import { ROOT } from '../support/server';

const VALUES = [
  undefined,
  null,
  true,
  0,
  -1,
  1.5,
  '',
  'text',
  'lookup',
  'Not Snake',
  [],
  ['a'],
  [1],
  [{}],
  {},
  { en: 1 },
];

const containersIn = (value) =>
  typeof value === 'object' && value ? [value, ...Object.values(value).flatMap(containersIn)] : [];

/** Every key that a schema declares, at any depth. */
const keysIn = (schema): string[] =>
  containersIn(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })).flatMap(({ properties }) =>
    isObject(properties) ? Object.keys(properties) : [],
  );

it('passes a body at a glance exactly when zod passes it', async () => {
  const { items } = await loadDefinitions([join(ROOT, 'examples/bike-shop')], { types, origin: 'code' });
  const samples = [
    ...items.map(({ ref, definition }) => [ref.type, definition.body]),
    ['object', object('deal', { validations: [{ name: 'v', type: 'format', field: 'title', message: { en: 'm' } }] })],
    ['datasource', datasource('crm', { schemaMode: 'external', external: { allowWrites: true } })],
    ['dashboard', dashboard('board', 'figures')],
    ['view', listView('deal', 'all')],
    ['page', page('home')],
    ['app', { name: 'shop', label: 'x', navigation: [{ id: 'n', label: 'n', type: 'url', url: '/' }] }],
    ['permission', { name: 'staff', objects: { deal: { allowRead: true } } }],
    ['report', { name: 'sums', label: 'x', dataset: 'figures', values: ['total'] }],
  ].map(([name, body]) => {
    const type = types.require(name as string);
    const schema = type.schemaFor?.(body as never) ?? type.schema;
    return { schema, body, keys: keysIn(schema) };
  });

  const verdicts = { true: 0, false: 0 };
  const edit = fc.tuple(fc.nat(), fc.nat(), fc.boolean(), fc.constantFrom<unknown>(...VALUES));
  const property = fc.property(fc.nat(), fc.array(edit, { maxLength: 2 }), (sample, edits) => {
    const { schema, body, keys } = samples[sample % samples.length];
    const edited = JSON.parse(JSON.stringify(body));
    for (const [where, which, isPresent, value] of edits) {
      const containers = containersIn(edited);
      const container = containers[where % containers.length];
      const candidates = isPresent ? Object.keys(container) : keys;
      container[candidates[which % candidates.length]] = value && JSON.parse(JSON.stringify(value));
    }
    const json = JSON.parse(JSON.stringify(edited));
    const { success } = schema.safeParse(json);
    expect(conforms(schema, json)).toBe(success);
    verdicts[String(success)]++;
  });
  fc.assert(property, { seed: 20_261_225, numRuns: 10_000 });
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(2000);
});

it.each([
  [z.email(), 'nobody'],
  [z.string().regex(/a/).min(3), 'a'],
  [z.array(z.string()).min(1), []],
  [z.record(z.enum(['a', 'b']), z.string()), { a: 'x' }],
  [z.xor([z.string(), z.unknown()]), 'both'],
  [z.strictObject({}), { extra: 1 }],
  [
    z
      .string()
      .optional()
      .refine(() => false),
    'x',
  ],
])("does not pass what a host's schema refuses (%#)", (schema, value) => {
  expect([schema.safeParse(value).success, conforms(schema, value)]).toEqual([false, false]);
});
