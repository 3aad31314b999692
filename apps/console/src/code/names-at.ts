import type { Json } from '../api/replies';
import { textIn } from '../format';
import { type CatalogNames, fieldsOf, optionsOfList, optionsOfMap, type Option } from '../state/names';
import { type At, valueAt } from './text-edits';

/** The keys whose value is the name of an item, and its type. */
const ITEM_KEYS = new Map(
  Object.entries({
    object: 'object',
    objectName: 'object',
    reference: 'object',
    extend: 'object',
    dataset: 'dataset',
    pageName: 'page',
    dashboardName: 'dashboard',
    viewName: 'view',
    datasource: 'datasource',
    positions: 'position',
  }),
);

/** The keys whose value is a field of the object at hand, or a list of such. */
export const FIELD_KEYS = new Set(
  `field fields columns nameField displayNameField stageField highlightFields searchableFields relationshipField
   dependsOn groupByField startDateField endDateField titleField hiddenFields fieldOrder filterableFields`.split(/\s+/),
);

/** The names that could stand at a place in a body: those of items, or of the parts of the item that it is about. */
export async function namesAt(catalog: CatalogNames, type: string, at: At, body: Json): Promise<Option[]> {
  const key = String(at.findLast((step) => typeof step === 'string'));
  const nearest = (wanted: string): string | undefined =>
    at.map((_, depth) => textIn(valueAt(body, [...at.slice(0, depth), wanted]))).findLast(Boolean);
  if (type === 'permission' && at.length === 2 && at[0] === 'objects') return catalog.names('object');
  if (ITEM_KEYS.has(key)) return catalog.names(ITEM_KEYS.get(key) ?? '');
  if (key === 'of') return optionsOfList(body.measures);
  if (key === 'values' || key === 'dimensions') {
    const dataset = await catalog.body('dataset', nearest('dataset'));
    return optionsOfList(dataset?.[key === 'values' ? 'measures' : key]);
  }
  if (!FIELD_KEYS.has(key)) return [];
  const other = nearest('object') ?? nearest('objectName');
  if (other !== undefined) return optionsOfMap(fieldsOf(await catalog.body('object', other)));
  const extended = await catalog.body('object', textIn(body.extend));
  return optionsOfMap({ ...fieldsOf(extended), ...fieldsOf(body) });
}
