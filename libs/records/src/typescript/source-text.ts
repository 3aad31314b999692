import { isObject } from '@metaledger/json';

/** Users' text as TypeScript. None of it can end a string or a comment, or reorder a line in an editor. */

const UNSAFE = /[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&').replace(UNSAFE, escaped)}'`;

export const propertyName = (name: string): string => (/^[a-z_]\w*$/i.test(name) ? name : quoted(name));

/** The type that has just this JSON value. */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (!isObject(value)) return typeof value === 'string' ? quoted(value) : JSON.stringify(value ?? null);
  const members = Object.entries(value).map(([key, part]) => `${propertyName(key)}: ${literal(part)}`);
  return `{ ${members.join('; ')} }`;
}

/** A line with a doc comment, or none. An `@` could start a directive to the compiler. */
export function comment(text: string, indent = ''): string[] {
  const plain = text.replace(UNSAFE, ' ').replaceAll('*/', '*\\/').replaceAll('@', '\\@').trim();
  return plain === '' ? [] : [`${indent}/** ${plain} */`];
}

/** No two names of objects give the same result. */
export const typeName = (name: string): string =>
  name.replace(/(?:^|(?<=[a-z0-9])_)([a-z])/g, (_, letter: string) => letter.toUpperCase()).replace(/\W/g, '$$');
