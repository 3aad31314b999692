import { nameAt } from '@metaledger/json';
import { labelOf } from '../../schema/labels';
import type { DatasetSelection } from '../dataset/selection';
import type { ReportBody } from './report';

/** A report, or one block of a joined one. */
export interface Plot {
  name: string;
  label?: string;
  dataset: string;
  selection: DatasetSelection;
}

/** The filter of a joined report holds for each of its blocks. */
export function plotsOf(report: ReportBody, runtimeFilter: unknown): Plot[] {
  const isJoined = report.type === 'joined';
  return (isJoined ? (report.blocks ?? []) : [report]).map((block, at) => {
    const { rows = [], columns = [], values = [] } = block;
    const filters = [runtimeFilter, report.runtimeFilter, isJoined ? block.runtimeFilter : undefined];
    const order = [block.order ?? []].flat().flatMap((term) => {
      const by = nameAt(term, 'by');
      return by === undefined ? [] : [[by, nameAt(term, 'direction') === 'desc' ? 'desc' : 'asc'] as const];
    });
    const groupings =
      columns.length > 0 ? [rows, columns, []] : rows.map((_, length) => rows.slice(0, length)).reverse();
    const selection = {
      measures: values,
      dimensions: [...rows, ...columns],
      runtimeFilter: { $and: filters.filter((one) => (one ?? null) !== null) },
      order: Object.fromEntries(order),
      totals: (block.type ?? 'tabular') === 'tabular' ? undefined : { groupings },
    };
    return {
      name: nameAt(block, 'name') ?? String(at),
      label: labelOf(block.label),
      dataset: block.dataset ?? report.dataset ?? '',
      selection,
    };
  });
}
