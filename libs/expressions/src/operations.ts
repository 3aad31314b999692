import { isObject, own } from '@metaledger/json';
import { OFFERED_FUNCTIONS, parameterAt } from './functions';
import { patternCost } from './patterns';
import { type CelOperation, runStandard } from './standard-library';
import { timePart } from './time-parts';
import { alignedTimes, areEqual, asText, asTime, NotComputed, typeName, weightOf } from './values';

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};

const ORDER: Record<string, (left: number, right: number) => boolean> = {
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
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
export function onNumbers(name: string, left: number, right: number): unknown {
  const result = ARITHMETIC[name]?.(left, right);
  if (result !== undefined)
    return Number.isFinite(result) ? result : new NotComputed(`"${name}" gives no finite number`);
  if (name === '==' || name === '!=') return (left === right) === (name === '==');
  return ORDER[name]?.(left, right) ?? misfit({ kind: 'operator', name }, [left, right]);
}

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
    isObject(value) && !(value instanceof Date) && Object.prototype.toString.call(value) !== '[object Object]';
  if ((name === '==' || name === '!=') && !values.some(isStandardValue))
    return areEqual(left, right) === (name === '==');
  if (name === 'in' && Array.isArray(right)) return right.some((entry) => areEqual(left, entry));
  if (values.includes(null)) return misfit(operation, values);
  if (name === '!' && typeof left === 'boolean') return !left;
  const isTextual = (value: unknown): boolean => typeof value === 'string' || value instanceof Date;
  if (!values.every(isTextual) || values.length < 2) return runStandard(operation, values);
  if (name === '+' && values.some((value) => typeof value === 'string')) return asText(left) + asText(right);
  const hasTime = values.some((value) => value instanceof Date);
  return runStandard(operation, hasTime ? values.map((value) => asTime(value) ?? value) : alignedTimes(values));
}

function call(operation: CelOperation, values: readonly unknown[], now: Date): unknown {
  const [first] = values;
  if (first instanceof Date && operation.name === 'string') return asText(first);
  if (first instanceof Date && operation.name === 'timestamp') return first;
  const part = first instanceof Date ? timePart(operation.name, first, values[1]) : undefined;
  if (part !== undefined) return part;
  const offered = own(OFFERED_FUNCTIONS, operation.name);
  if (!offered) return values.includes(null) ? misfit(operation, values) : runStandard(operation, values);
  const operands = values.map((value, at) => parameterAt(offered, at).convert(value));
  const fits =
    !operands.includes(undefined) && values.length >= offered.parameters.length && values.length <= offered.most;
  return fits ? offered.run(operands, now) : misfit(operation, values);
}
