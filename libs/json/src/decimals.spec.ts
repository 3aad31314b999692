import { Decimal } from 'decimal.js';
import fc from 'fast-check';
import { seed } from '../../../test/support/seed';
import { ARITHMETIC, rounded, Sum } from './decimals';
import { printExact } from './exact-json';

const Wide = Decimal.clone({ precision: 200 });
const amount = fc
  .tuple(fc.oneof(fc.integer({ min: -9999, max: 9999 }), fc.integer(), fc.maxSafeInteger()), fc.nat(8))
  .map(([digits, decimals]) => Number(`${digits}e-${decimals}`));
const textOf = (value) => new Wide(printExact(value)).toString();

it('gives on its short ways what the library gives', () => {
  const property = fc.property(amount, amount, fc.nat(7), (left, right, places) => {
    expect([ARITHMETIC['+'](left, right), ARITHMETIC['*'](left, right), rounded(left, places)].map(textOf)).toEqual(
      [Wide.add(left, right), Wide.mul(left, right), new Wide(left).toDecimalPlaces(places)].map(String),
    );
  });
  fc.assert(property, { seed, numRuns: 3000 });
});

it('adds up more millionths than a double can count', () => {
  const sum = new Sum();
  for (let n = 0; n < 100; n++) sum.add(499_999_999.999_999);
  expect(sum.total).toBe(49_999_999_999.9999);
});
