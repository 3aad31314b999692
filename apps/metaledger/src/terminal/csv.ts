import { type Cell, csvOf } from '@metaledger/audit/tables/csv';

export function printRows(rows: readonly (readonly Cell[])[]): void {
  process.stdout.write(csvOf(rows, '\r\n'));
}

export const printRow = (cells: readonly Cell[]): void => printRows([cells]);
