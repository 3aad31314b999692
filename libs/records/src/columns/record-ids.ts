import { isNumeric, jsonOf } from '@metaledger/datasources';
import { isDecimal } from '@metaledger/json';
import { isStorable } from '@metaledger/model';
import { isBase64, isTimeText, textOfValue } from './codec';
import type { Column, Table } from './table';

/** The id of a row whose key has several columns is their values, joined by commas. */
export const joinId = (values: readonly unknown[]): string =>
  values.map((value) => textOfValue(value).replace(/[%,]/g, encodeURIComponent)).join(',');

/** The columns that such an id gives values for. A lone value stands for the key's column `id`, if it has one. */
export function splitId({ parts = [] }: Column, id: string): [Column, string][] {
  const texts = id.split(',').map((text) => text.replace(/%25|%2C/g, decodeURIComponent));
  if (texts.length === parts.length) return parts.map((column, at) => [column, texts[at] ?? '']);
  return parts.filter(({ physical }) => physical.toLowerCase() === 'id').map((column) => [column, id]);
}

/** The value of a key's column that a text stands for, if any. "007" is not the id 7. */
export function keyValue({ dialect }: Table, { storage, shape }: Column, text: string): unknown[] {
  if (!isStorable(text)) return [];
  if (storage === 'json') return [jsonOf(text)];
  if (storage === 'boolean') return text === 'true' || text === 'false' ? [text === 'true'] : [];
  if (isNumeric(shape) && isDecimal(text))
    return /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]\d+)?$/.test(text) &&
      (shape !== 'integer' || dialect.name === 'sqlite' || !text.includes('.'))
      ? [text]
      : [];
  if (shape === 'bytes' && dialect.name === 'postgres') return isBase64(text) ? [text] : [];
  return storage === 'moment' && dialect.name === 'postgres' && !isTimeText(text) ? [] : [text];
}
