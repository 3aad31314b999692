import { join } from 'node:path';
import fc from 'fast-check';
import { loadDefinitions } from '@metaledger/definitions';
import { isFlawless, unknownKeys } from '@metaledger/model';
import { object, page } from '../../libs/catalog/src/testing/bodies';
import { types } from '../../libs/catalog/src/testing/given';
import { seed } from '../support/seed';
import { ROOT } from '../support/server';

const KEYS = [
  'type',
  'label',
  'name',
  'options',
  'reference',
  'defaultValue',
  'max',
  'lable',
  'x-own',
  '__proto__',
  'A b',
];
const VALUES = [undefined, null, true, -1, 0.5, '', 'lookup', 'select', 'Not snake', [], ['a'], [{}], {}, { en: 1 }];

const containersIn = (value) =>
  typeof value === 'object' && value !== null ? [value, ...Object.values(value).flatMap(containersIn)] : [];

/** A copy in which one key, old or new, has another value or none. */
function mutated(body, [place, key, value]) {
  const copy = JSON.parse(JSON.stringify(body));
  const containers = containersIn(copy);
  const container = containers[place % containers.length];
  const keys = [...Object.keys(container), ...(Array.isArray(container) ? ['0'] : KEYS)];
  Object.defineProperty(container, keys[key % keys.length], { value, enumerable: true, configurable: true });
  return JSON.parse(JSON.stringify(copy));
}

it('passes no body in which the full check would find a flaw', async () => {
  const { items } = await loadDefinitions([join(ROOT, 'examples/bike-shop')], { types, origin: 'runtime' });
  const bodies = [
    ...items.map(({ ref, definition }) => [ref.type, definition.body]),
    ['object', object('deal')],
    ['page', page('home')],
  ];
  const mutation = fc.tuple(fc.nat(1000), fc.nat(1000), fc.constantFrom(...VALUES));
  const verdicts = fc
    .sample(fc.tuple(fc.constantFrom(...bodies), mutation), { seed, numRuns: 10_000 })
    .map(([[name, original], change]) => {
      const [type, body] = [types.require(name), mutated(original, change)];
      const schema = type.schemaFor?.(body) ?? type.schema;
      const isSound = schema.safeParse(body).success && unknownKeys(schema, body).length === 0;
      return { body, isSound, passed: isFlawless(schema, body) };
    });
  expect(verdicts.find(({ passed, isSound }) => passed && !isSound)).toBeUndefined();
  expect(verdicts.filter(({ passed }) => passed).length).toBeGreaterThan(300);
});
