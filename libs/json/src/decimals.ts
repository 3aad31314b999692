import { Decimal } from 'decimal.js';
import { Digits, fitsDouble, isDecimal } from './exact-json';

/** A decimal: a double stands for the digits that it prints as, and `Digits` for any that no double does. */
export type Numeric = number | Digits;

export const isNumber = (value: unknown): value is Numeric => typeof value === 'number' || value instanceof Digits;

export const doubleOf = (value: Numeric): number => (typeof value === 'number' ? value : Number(value.text));

const Exact = Decimal.clone({ precision: 60, toExpPos: 40, rounding: Decimal.ROUND_HALF_UP, minE: -324, maxE: 308 });

const exact = (value: Numeric): Decimal => new Exact(typeof value === 'number' ? value : value.text);

function numeric(value: Decimal): Numeric {
  const text = value.toString();
  return !value.isFinite() || fitsDouble(text) ? Number(text) + 0 : new Digits(text);
}

/** The number that a text spells, with all its digits. */
export const numberIn = (text: string): Numeric | undefined => (isDecimal(text) ? numeric(new Exact(text)) : undefined);

/** A quotient is cut off, so three thirds are a long row of nines. That is the short number beside it. */
function settled(value: Decimal): Numeric {
  const near = value.precision() > 45 ? value.toSignificantDigits(45) : value;
  return numeric(near.precision() <= 36 ? near : value);
}

/** Most amounts are a whole number of small units, of up to 15 digits, with which doubles count exactly and fast. */
function unitsOf(value: Numeric, perOne: number): number | undefined {
  const units = typeof value === 'number' ? Math.round(value * perOne) : NaN;
  return Math.abs(units) < 5e14 && units / perOne === value ? units : undefined;
}

const millionthsOf = (value: Numeric): number | undefined => unitsOf(value, 1e6);

function multiply(left: Numeric, right: Numeric): Numeric {
  const units = (unitsOf(left, 1e3) ?? NaN) * (unitsOf(right, 1e3) ?? NaN);
  return Math.abs(units) < 1e15 ? units / 1e6 + 0 : settled(exact(left).times(exact(right)));
}

function add(left: Numeric, right: Numeric): Numeric {
  const one = millionthsOf(left);
  const other = millionthsOf(right);
  return one === undefined || other === undefined ? settled(exact(left).plus(exact(right))) : (one + other) / 1e6;
}

export const negated = (value: Numeric): Numeric =>
  typeof value === 'number' ? 0 - value : numeric(exact(value).negated());

/** A result that is too large, or a division by zero, is no finite number. */
export const ARITHMETIC = {
  '+': add,
  '-': (left, right) => add(left, negated(right)),
  '*': multiply,
  '/': (left, right) => settled(exact(left).dividedBy(exact(right))),
  '%': (left, right) => settled(exact(left).modulo(exact(right))),
} satisfies Record<string, (left: Numeric, right: Numeric) => Numeric>;

export const compareNumbers = (left: Numeric, right: Numeric): number =>
  typeof left === 'number' && typeof right === 'number'
    ? Number(left > right) - Number(left < right)
    : exact(left).comparedTo(exact(right));

const MOST_DECIMALS = 400;

/** A half goes away from zero. Negative `decimals` round to tens, hundreds and so on. */
export function rounded(value: Numeric, decimals = 0): Numeric {
  const places = Math.max(-308, Math.min(MOST_DECIMALS, Math.trunc(decimals)));
  if (places >= 0 && places <= 6 && unitsOf(value, 10 ** places) !== undefined) return value;
  return numeric(places >= 0 ? exact(value).toDecimalPlaces(places) : exact(value).toNearest(`1e${-places}`));
}

export const NUMBER_FUNCTIONS = {
  abs: (value) => numeric(exact(value).abs()),
  floor: (value) => numeric(exact(value).floor()),
  ceil: (value) => numeric(exact(value).ceil()),
  trunc: (value) => numeric(exact(value).trunc()),
} satisfies Record<string, (value: Numeric) => Numeric>;

/** How many digits a number has before its point and after it. Zeros at either end do not count. */
export function digitsOf(value: Numeric): { whole: number; decimals: number } {
  const decimal = exact(value);
  return { whole: decimal.isZero() ? 0 : Math.max(0, decimal.e + 1), decimals: decimal.decimalPlaces() };
}

/** Adds up any number of values, one at a time. */
export class Sum {
  count = 0;
  private millionths = 0;
  private rest: Numeric = 0;

  add(value: Numeric): this {
    const small = millionthsOf(value);
    this.count++;
    if (small !== undefined && Number.isSafeInteger(this.millionths + small)) this.millionths += small;
    else if (small === undefined) this.rest = add(this.rest, value);
    else [this.rest, this.millionths] = [this.total, small];
    return this;
  }

  get total(): Numeric {
    return add(this.rest, ARITHMETIC['/'](this.millionths, 1e6));
  }
}

const EXACT_DECIMALS = 6;
const WHOLE_DIGITS = { inDouble: 15, inAmount: 30 };

/** An amount that no double holds is given as text, like a long number of an external table. A long fraction is no amount. */
export function shownNumber(value: Numeric, scale = EXACT_DECIMALS): number | string {
  if (typeof value === 'number') return value;
  const { whole, decimals } = digitsOf(value);
  const isAmount = decimals <= Math.max(scale, EXACT_DECIMALS) || whole > WHOLE_DIGITS.inDouble;
  return isAmount && whole <= WHOLE_DIGITS.inAmount ? value.text : doubleOf(value);
}
