import { stringify } from 'csv-stringify/sync';
import { safe } from './terminal';

export function printRow(cells: readonly string[]): void {
  // A spreadsheet runs a cell that starts like a formula, even after spaces, unless an apostrophe comes first.
  const texts = cells.map((text) => safe(text).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'"));
  process.stdout.write(stringify([texts], { record_delimiter: 'windows', quoted_match: /[; ]/ }));
}
