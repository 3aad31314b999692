import { z } from 'zod';
import { all, each, keys, ofDatasetAt } from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { itemShape, maybe, open, snake, text } from '../../schema/shapes';
import { chartReferences } from '../dataset/chart';

const plot = { dataset: maybe.string, rows: maybe.strings, columns: maybe.strings, values: maybe.strings };

const reportSchema = itemShape(
  {
    name: snake,
    label: text,
    type: maybe.oneOf('tabular', 'summary', 'matrix', 'joined'),
    ...plot,
    blocks: z.array(open(plot)).optional(),
  },
  'runtimeFilter order drilldown chart',
  (report, complain) => {
    const needed = report.type === 'joined' ? (['blocks'] as const) : (['dataset', 'values'] as const);
    for (const key of needed)
      if (!report[key]?.length) complain(key, `A ${report.type ?? 'tabular'} report needs "${key}"`);
  },
);

export type ReportBody = z.infer<typeof reportSchema>;

export const reportType: MetadataType<ReportBody> = {
  name: 'report',
  schema: reportSchema,
  perOrganization: true,
  references: all(chartReferences, ofDatasetAt('dataset', keys({ blocks: each(chartReferences) }))),
};
