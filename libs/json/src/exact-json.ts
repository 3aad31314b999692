import { randomUUID } from 'node:crypto';

/** lossless-json builds a text one character at a time, so a value of 15 MB takes it 470 MiB. Here the native parser does that. */

/** It marks a number on its way through `JSON.parse` and `JSON.stringify`. Nobody can guess it. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');

/** A number of a JSON text that a double cannot hold. */
export class Digits {
  constructor(readonly text: string) {}

  toJSON(): string {
    return MARK + this.text;
  }
}

/** The significant digits of a decimal and the place of its point, which are the same for equal numbers. */
function normalForm(literal: string): string {
  const [, sign, whole = '', fraction = '', exponent = 0] =
    /^([+-]?)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i.exec(literal) ?? [];
  const digits = (whole + fraction).replace(/^0+/, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return end === 0
    ? '0'
    : `${sign === '-' ? '-' : ''}${digits.slice(0, end)}e${Number(exponent) + digits.length - fraction.length}`;
}

export const isDecimal = (text: string): boolean => /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text);

/** Whether a double gives a decimal back with all its digits. */
export function fitsDouble(literal: string): boolean {
  const printed = String(Number(literal));
  return printed === literal || (isDecimal(printed) && normalForm(printed) === normalForm(literal));
}

const LONG_NUMBER = /(?:^|[:,[\s])-?(?:[\d.]{16}|[\d.]{1,15}[eE][+-]?\d{3})/;
const TOKEN = /\\.|"|-?\d[\d.]*(?:[eE][+-]?\d+)?/gs;

/** Parses JSON, and gives `keep` each number that a double cannot hold. */
export function parseExact(json: string, keep: (text: string) => unknown = (text) => new Digits(text)): unknown {
  if (!LONG_NUMBER.test(json)) return JSON.parse(json);
  let inString = false;
  const marked = json.replace(TOKEN, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || !isDecimal(token) || fitsDouble(token) ? token : `"${MARK}${token}"`;
  });
  if (marked.length === json.length) return JSON.parse(json);
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARK) ? keep(value.slice(MARK.length)) : value,
  );
}

export const printExact = (value: unknown): string => JSON.stringify(value).replace(MARKED, '$1');
