import { stringify } from 'csv-stringify/sync';
import { spelledOut } from '@metaledger/json';

export type Cell = string | number | boolean | undefined;

/** A spreadsheet runs a cell that starts like a formula, even after spaces, unless an apostrophe comes first. */
const asText = (cell: Cell): string => spelledOut(String(cell ?? '')).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");

export const csvOf = (rows: readonly (readonly Cell[])[], lineEnd: '\n' | '\r\n' = '\n'): string =>
  stringify(
    rows.map((row) => row.map(asText)),
    { record_delimiter: lineEnd, quoted_match: /[; ]/ },
  );
