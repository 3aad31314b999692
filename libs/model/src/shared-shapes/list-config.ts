import { z } from 'zod';
import { closed, type Complain, maybe, open } from '../schema/shapes';

const OPERATORS = new Set(
  `equals notequals contains notcontains icontains startswith endswith greaterthan lessthan greaterthanorequal
   lessthanorequal in notin isempty isnotempty isnull isnotnull before after between
   eq ne neq gt gte lt lte nin = == != <> > >= < <=`.split(/\s+/),
);

const operator = z
  .string()
  .refine(
    (name) => OPERATORS.has(name.toLowerCase().replaceAll('_', '')),
    'Unknown filter operator. The usual ones are equals, not_equals, contains, greater_than, less_than, in, not_in, between, is_empty and is_not_empty',
  );

export const viewData = open({
  provider: maybe.oneOf('object', 'api', 'value', 'schema'),
  object: maybe.string,
}).optional();
export const fieldEntryShape = z.union([z.string(), open({ field: z.string() })]);

export const listKeys = {
  columns: z.array(fieldEntryShape),
  type: maybe.oneOf('grid', 'kanban', 'gallery', 'calendar', 'timeline', 'gantt', 'map', 'chart', 'tree', 'page'),
  name: maybe.string,
  label: maybe.text,
  data: viewData,
  filter: z.array(closed({ field: z.string(), operator }, 'value')).optional(),
  sort: z.union([z.string(), z.array(closed({ field: z.string(), order: z.enum(['asc', 'desc']) }))]).optional(),
  searchableFields: maybe.strings,
  pageName: maybe.string,
  kanban: open({ groupByField: z.string(), columns: z.array(z.unknown()) }).optional(),
  calendar: open({ startDateField: z.string() }).optional(),
  gantt: open({ startDateField: z.string(), endDateField: z.string(), titleField: z.string() }).optional(),
  timeline: open({ startDateField: z.string(), titleField: z.string() }).optional(),
  chart: open({
    dataset: z.string(),
    values: z.array(z.string()),
    dimensions: maybe.strings,
    rows: maybe.strings,
    columns: maybe.strings,
  }).optional(),
};

export type ListConfig = z.infer<z.ZodObject<typeof listKeys, z.core.$loose>>;

export function checkList(list: Pick<ListConfig, 'type' | 'pageName' | 'columns'>, complain: Complain): void {
  if (list.type === 'page' && !list.pageName) complain('pageName', 'A list of type page needs "pageName"');
  if (new Set(list.columns.map((column) => typeof column)).size > 1) {
    complain('columns', 'Columns are either all names or all objects');
  }
}

export const listConfig = closed(
  listKeys,
  `gallery map tree description filterableFields userFilters resizable compactToolbar selection navigation pagination
   sharing rowHeight grouping rowColor hiddenFields fieldOrder rowActions bulkActions bulkActionDefs
   conditionalFormatting inlineEdit exportOptions userActions appearance tabs addRecord showRecordCount allowPrinting
   emptyState aria`,
  checkList,
);
