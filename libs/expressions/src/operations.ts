import {
  ARITHMETIC,
  compareNumbers,
  doubleOf,
  isNumber,
  negated,
  NUMBER_FUNCTIONS,
  numberIn,
  type Numeric,
  own,
} from '@metaledger/json';
import { addDurations, isDuration } from './durations';
import { OFFERED_FUNCTIONS, parameterAt } from './functions';
import { patternCost } from './patterns';
import { type CelOperation, runStandard } from './standard-library';
import { timePart } from './time-parts';
import { alignedTimes, areEqual, asText, asTime, Day, DAY_MS, isMap, NotComputed, typeName, weightOf } from './values';

const ORDER: Record<string, (order: number) => boolean> = {
  '==': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/** Their work can grow with the product of their operands' sizes. */
const SEARCHES = new Set(['contains', 'indexOf', 'lastIndexOf', 'split', 'join', 'joinNonEmpty']);
const STANDARD_CALL_STEPS = 20;
const TIME_ZONE_STEPS = 2000;

/** The steps that an operation takes on these values. */
export function costOf({ kind, name }: CelOperation, values: readonly unknown[], most: number): number {
  const [first = 0, second = 0, ...others] = values.map((value) => weightOf(value, most));
  const size = others.reduce((sum, weight) => sum + weight, first + second);
  if (kind === 'operator') return name === 'in' ? size + first * second : size;
  if (name === 'matches' && size <= most) return patternCost(asText(values[1] ?? null), asText(values[0] ?? null));
  if (name === 'duration') return (size * 16) ** 3 / 64;
  if (name.startsWith('get') && values.length > 1) return TIME_ZONE_STEPS;
  return STANDARD_CALL_STEPS + size + (SEARCHES.has(name) ? first * second : 0);
}

/** An operator on two numbers, which is most of what formulas do. */
export function onNumbers(name: string, left: Numeric, right: Numeric): unknown {
  const result = own(ARITHMETIC, name)?.(left, right);
  if (result !== undefined)
    return Number.isFinite(doubleOf(result)) ? result : new NotComputed(`"${name}" gives no finite number`);
  return ORDER[name]?.(compareNumbers(left, right)) ?? misfit({ kind: 'operator', name }, [left, right]);
}

/** Decimals are slower than other steps, and long ones slower still. */
export const costOfNumbers = (name: string, left: Numeric, right: Numeric): number =>
  typeof left !== 'number' || typeof right !== 'number' || name === '%' || name === '/' ? 40 : name === '*' ? 10 : 2;

export function operate(operation: CelOperation, values: readonly unknown[], now: Date): unknown {
  try {
    const result = operation.kind === 'operator' ? operator(operation, values) : call(operation, values, now);
    return result instanceof Date && !asTime(result) ? new NotComputed('A time is out of range') : result;
  } catch {
    // The library's message may quote a value.
    return misfit(operation, values);
  }
}

const misfit = ({ kind, name }: CelOperation, values: readonly unknown[]): NotComputed =>
  new NotComputed(`${kind === 'operator' ? `"${name}"` : `${name}()`} fails for ${values.map(typeName).join(' and ')}`);

function operator(operation: CelOperation, values: readonly unknown[]): unknown {
  const { name } = operation;
  const [left, right] = values;
  const isStandardValue = (value: unknown): boolean =>
    isMap(value) && Object.prototype.toString.call(value) !== '[object Object]';
  if ((name === '==' || name === '!=') && (values.includes(null) || !values.some(isStandardValue)))
    return areEqual(left, right) === (name === '==');
  if (name === 'in' && Array.isArray(right)) return right.some((entry) => areEqual(left, entry));
  if (values.includes(null)) return misfit(operation, values);
  if (name === '!' && typeof left === 'boolean') return !left;
  if (name === '-' && values.length === 1 && isNumber(left)) return negated(left);
  if (isDuration(left) && isDuration(right) && (name === '+' || name === '-'))
    return addDurations(left, right, name === '+' ? 1n : -1n);
  if (left instanceof Day && isDuration(right)) return dayIfWhole(runStandard(operation, values));
  const isTextual = (value: unknown): boolean => typeof value === 'string' || value instanceof Date;
  if (!values.every(isTextual) || values.length < 2) return runStandard(operation, values);
  if (name === '+' && values.some((value) => typeof value === 'string')) return asText(left) + asText(right);
  const hasTime = values.some((value) => value instanceof Date);
  return runStandard(operation, hasTime ? values.map((value) => asTime(value) ?? value) : alignedTimes(values));
}

const dayIfWhole = (time: unknown): unknown =>
  time instanceof Date && time.getTime() % DAY_MS === 0 ? new Day(time) : time;

/** The functions of CEL that its library gets wrong, or would round. They give undefined for what is left to it. */
const MENDED: Record<string, (value: unknown) => unknown> = {
  string: (value) => (value instanceof Date || isNumber(value) || isDuration(value) ? asText(value) : undefined),
  timestamp: (value) => (value instanceof Date ? new Date(value) : undefined),
  double: (value) => (isNumber(value) ? value : typeof value === 'string' ? finite(numberIn(value)) : undefined),
  int: (value) => (isNumber(value) ? NUMBER_FUNCTIONS.trunc(value) : undefined),
  lowerAscii: (value) => inAscii(value, (letters) => letters.toLowerCase()),
  upperAscii: (value) => inAscii(value, (letters) => letters.toUpperCase()),
};

const finite = (value: Numeric | undefined): Numeric | undefined =>
  value !== undefined && Number.isFinite(doubleOf(value)) ? value : undefined;

const inAscii = (value: unknown, change: (letters: string) => string): string | undefined =>
  typeof value === 'string' || value instanceof Date ? asText(value).replace(/[A-Za-z]+/g, change) : undefined;

const takesTimes = (name: string): boolean => /^(get[A-Z]|int$|dyn$|type$)/.test(name);

function call(operation: CelOperation, values: readonly unknown[], now: Date): unknown {
  const { name } = operation;
  const [first] = values;
  const mended = values.length === 1 ? own(MENDED, name)?.(first) : undefined;
  if (mended !== undefined) return mended;
  const part = first instanceof Date ? timePart(name, first, values[1]) : undefined;
  if (part !== undefined) return part;
  const offered = own(OFFERED_FUNCTIONS, name);
  if (!offered) {
    // To a function of texts, a time is its text.
    const taken = values.map((value) => (value instanceof Date && !takesTimes(name) ? asText(value) : value));
    return values.includes(null) ? misfit(operation, values) : runStandard(operation, taken);
  }
  const operands = values.map((value, at) => parameterAt(offered, at).convert(value));
  const fits =
    !operands.includes(undefined) && values.length >= offered.parameters.length && values.length <= offered.most;
  return fits ? offered.run(operands, now) : misfit(operation, values);
}
