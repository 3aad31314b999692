import { nameAt } from '@metaledger/json';
import type { Field } from './field';
import { isConcealed } from './field-paths';
import { valueKindOf } from './field-values';

/** One part of an autonumber's format. */
export type NumberPart =
  | { kind: 'text' | 'date' | 'unknown'; text: string }
  | { kind: 'count'; width: number }
  | { kind: 'field'; text: string; name: string };

export const formatKeyOf = (field: Field): 'autonumberFormat' | 'format' =>
  field.autonumberFormat || typeof field.format !== 'string' ? 'autonumberFormat' : 'format';

/** A format with no `{0}` ends with the count. */
export function numberPartsOf(field: Field): NumberPart[] {
  const format = nameAt(field, formatKeyOf(field)) ?? '';
  const parts = format
    .split(/(\{[^{}]*\})/)
    .filter(Boolean)
    .map(partOf);
  return parts.some(({ kind }) => kind === 'count') ? parts : [...parts, { kind: 'count', width: 1 }];
}

function partOf(text: string): NumberPart {
  if (/^\{0+\}$/.test(text)) return { kind: 'count', width: text.length - 2 };
  if (/^\{(YYYY|YY|MM|DD){1,4}\}$/.test(text)) return { kind: 'date', text: text.slice(1, -1) };
  const name = /^\{\s*(?:record\.)?([a-z_]\w*)\s*\}$/.exec(text)?.[1];
  if (name !== undefined) return { kind: 'field', text, name };
  return { kind: /^\{.*\}$/s.test(text) ? 'unknown' : 'text', text };
}

/** Whether a new record has a short, plain value in this field before it gets its number. */
export const mayNumberBy = (field: Field): boolean =>
  ['text', 'number', 'date'].includes(valueKindOf(field)) && field.type !== 'autonumber' && !isConcealed(field);
