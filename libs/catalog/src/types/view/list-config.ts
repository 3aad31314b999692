import { z } from 'zod';
import { dotted } from '../../json/json';
import { chartReferences } from '../../schema/chart-references';
import type { Reference } from '../../schema/metadata-type';
import { each, eachEntry, toField, toItem, toObject } from '../../schema/references';
import { closed, type Complain, maybe, open } from '../../schema/shapes';

const OPERATORS = new Set(
  `equals notequals contains notcontains icontains startswith endswith greaterthan lessthan greaterthanorequal
   lessthanorequal in notin isempty isnotempty isnull isnotnull before after between
   eq ne neq gt gte lt lte nin = == != <> > >= < <=`.split(/\s+/),
);

const operator = z
  .string()
  .refine((name) => OPERATORS.has(name.toLowerCase().replaceAll('_', '')), 'Unknown filter operator');

export const viewData = open({
  provider: maybe.oneOf('object', 'api', 'value', 'schema'),
  object: maybe.string,
}).optional();
export const fieldEntry = z.union([z.string(), open({ field: z.string() })]);

export const listKeys = {
  columns: z.array(fieldEntry),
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

/** The object whose fields a list or form shows. One that takes its rows from elsewhere has none. */
export function objectShown(data: z.infer<typeof viewData>, fallback: string | undefined): string | undefined {
  return (data?.provider ?? 'object') === 'object' ? (data?.object ?? fallback) : undefined;
}

/** The holder's own reference to `fallback` already reports it missing. */
export const dataReferences = (
  data: z.infer<typeof viewData>,
  fallback: string | undefined,
  path: string,
): Reference[] =>
  data?.object === fallback ? [] : toObject(objectShown(data, undefined), dotted(path, 'data.object'));

export function listReferences(list: ListConfig, fallbackObject: string | undefined, path: string): Reference[] {
  const object = objectShown(list.data, fallbackObject);
  const at = (key: string): string => dotted(path, key);
  const field = (name: string, where: string): Reference[] => toField(object, name, where, 'list-view-field-unknown');
  const entry = (value: string | { field: string }, where: string): Reference[] =>
    typeof value === 'string' ? field(value, where) : field(value.field, `${where}.field`);
  return [
    ...dataReferences(list.data, fallbackObject, path),
    ...each(list.columns, at('columns'), entry),
    ...each(list.filter, at('filter'), entry),
    ...(typeof list.sort === 'string'
      ? sortedFields(list.sort).flatMap((name) => field(name, at('sort')))
      : each(list.sort, at('sort'), entry)),
    ...each(list.searchableFields, at('searchableFields'), field),
    ...(['kanban', 'calendar', 'gantt', 'timeline'] as const).flatMap((block) =>
      eachEntry<unknown>(list[block], at(block), (value, where, key) =>
        key.endsWith('Field') && typeof value === 'string' ? field(value, where) : [],
      ),
    ),
    ...toItem('page', list.pageName, at('pageName'), 'view-page-unresolved', 'warning'),
    ...(list.chart ? chartReferences(list.chart, at('chart')) : []),
  ];
}

/** The fields of a sort written as text: `"-amount, name desc"`. */
const sortedFields = (sort: string): string[] => sort.split(',').flatMap((term) => /[\w.]+/.exec(term)?.[0] ?? []);
