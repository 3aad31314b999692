import { z } from 'zod';
import { compareNumbers, digitsOf, isNumber, isObject, type Numeric } from '@metaledger/json';

/** Each field type, and the kind of value that it holds. */
// prettier-ignore
const VALUE_KINDS = {
  text: 'text', textarea: 'text', email: 'text', url: 'text', phone: 'text', password: 'text', secret: 'text',
  markdown: 'text', html: 'text', richtext: 'text', code: 'text', color: 'text', signature: 'text', qrcode: 'text',
  autonumber: 'text', select: 'text', radio: 'text', lookup: 'text', master_detail: 'text', tree: 'text', user: 'text',
  number: 'number', currency: 'number', percent: 'number', rating: 'number', slider: 'number', progress: 'number',
  date: 'date', datetime: 'datetime', time: 'time', boolean: 'boolean', toggle: 'boolean',
  multiselect: 'texts', checkboxes: 'texts', tags: 'texts', vector: 'numbers', repeater: 'array',
  composite: 'object', record: 'object', location: 'object', address: 'object',
  image: 'media', file: 'media', avatar: 'media', video: 'media', audio: 'media', json: 'json',
  formula: 'computed', summary: 'computed',
} as const;

export type FieldType = keyof typeof VALUE_KINDS;
export type ValueKind = (typeof VALUE_KINDS)[FieldType];
export const FIELD_TYPES = Object.keys(VALUE_KINDS) as [FieldType, ...FieldType[]];

interface ValueHolder {
  type: FieldType;
  multiple?: boolean;
  options?: readonly { value: unknown }[];
}

const MAY_BE_MULTIPLE = new Set<FieldType>(['select', 'lookup', 'user', 'tree']);
const CHOICES = new Set<FieldType>(['select', 'radio', 'multiselect', 'checkboxes']);

export const valueKindOf = (field: ValueHolder): ValueKind =>
  field.multiple && MAY_BE_MULTIPLE.has(field.type) ? 'texts' : VALUE_KINDS[field.type];

export const hasChoices = ({ type }: ValueHolder): boolean => CHOICES.has(type);

const accepts =
  (schema: z.ZodType) =>
  (value: unknown): boolean =>
    schema.safeParse(value).success;
const isText = (value: unknown): boolean => typeof value === 'string';

const HOLDS: Record<ValueKind, [test: (value: unknown) => boolean, expected: string]> = {
  text: [isText, 'a string'],
  number: [Number.isFinite, 'a number'],
  boolean: [(value) => typeof value === 'boolean', 'true or false'],
  date: [accepts(z.iso.date()), 'a date such as 2026-03-01'],
  datetime: [
    accepts(z.union([z.iso.datetime({ offset: true, local: true }), z.iso.date()])),
    'a time such as 2026-03-01T09:30:00Z',
  ],
  time: [accepts(z.iso.time()), 'a time of day such as 09:30'],
  texts: [accepts(z.array(z.string())), 'a list of strings'],
  numbers: [accepts(z.array(z.number())), 'a list of numbers'],
  array: [Array.isArray, 'a list'],
  object: [isObject, 'an object'],
  media: [(value) => isText(value) || typeof value === 'object', 'a string, an object or a list'],
  json: [() => true, 'JSON'],
  computed: [() => true, 'anything'],
};

export interface ValueFlaw {
  code: string;
  message: string;
}

/** Why a field of this type cannot hold a value, if it cannot. */
export function valueFlaw(field: ValueHolder, value: unknown): ValueFlaw | undefined {
  const kind = valueKindOf(field);
  if (CHOICES.has(field.type) && Array.isArray(value) === (kind === 'texts')) {
    const allowed = (field.options ?? []).map((option) => option.value);
    if ([value].flat().every((choice) => allowed.includes(choice))) return undefined;
    return {
      code: 'invalid_option',
      message: `must be among ${allowed.map((choice) => JSON.stringify(choice)).join(', ')}`,
    };
  }
  const [holds, expected] = HOLDS[kind];
  return holds(value) ? undefined : { code: 'invalid_type', message: `must be ${expected}` };
}

interface Bounds {
  min?: number;
  max?: number;
  minLength?: number;
  maxLength?: number;
  scale?: number;
  precision?: number;
}

/** How a number or a text lies outside a field's bounds, if it does. */
export function boundsFlaw(bounds: Bounds, value: unknown): ValueFlaw | undefined {
  const { minLength, maxLength } = bounds;
  if (isNumber(value)) return numberFlaw(bounds, value);
  if (typeof value !== 'string' || (minLength ?? maxLength) === undefined) return undefined;
  const { length } = value.replace(/[\u{10000}-\u{10ffff}]/gu, '.');
  if (minLength !== undefined && length < minLength)
    return { code: 'min_length', message: `must have at least ${minLength} characters` };
  if (maxLength !== undefined && length > maxLength)
    return { code: 'max_length', message: `must have at most ${maxLength} characters` };
  return undefined;
}

function numberFlaw({ min, max, scale, precision }: Bounds, value: Numeric): ValueFlaw | undefined {
  if (min !== undefined && compareNumbers(value, min) < 0)
    return { code: 'min_value', message: `must be at least ${min}` };
  if (max !== undefined && compareNumbers(value, max) > 0)
    return { code: 'max_value', message: `must be at most ${max}` };
  if ((scale ?? precision) === undefined) return undefined;
  const { whole, decimals } = digitsOf(value);
  if (scale !== undefined && decimals > scale)
    return { code: 'max_scale', message: `may have ${scale} decimals at most` };
  // As in SQL, the decimals that the scale allows count whether or not they are written.
  if (precision !== undefined && whole + (scale ?? decimals) > precision) {
    const limit =
      scale === undefined ? `${precision} digits` : `${Math.max(0, precision - scale)} digits before its point`;
    return { code: 'max_precision', message: `may have ${limit} at most` };
  }
  return undefined;
}
