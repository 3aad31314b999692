import { nameAt } from '@metaledger/json';
import { condition } from '../../formulas/expressions';
import { runFilter, sort } from '../../references/filters';
import {
  actionName,
  capabilityNames,
  fieldEntry,
  fieldName,
  fieldValues,
  item,
  objectName,
  optionOf,
  viewName,
} from '../../references/names';
import {
  all,
  choose,
  each,
  guess,
  itsKey,
  keys,
  ofObjectAt,
  oneOrMany,
  type Reader,
  warning,
  within,
} from '../../references/reader';
import { chartReferences } from '../dataset/chart';

/** A list or a form shows the object of its `data`, or else its holder's. With rows from elsewhere it has none. */
const showing = (rule: string, read: Reader): Reader =>
  choose((value, { setting }) => {
    const isObjectData = (nameAt(value, 'data.provider') ?? 'object') === 'object';
    const object = isObjectData ? (nameAt(value, 'data.object') ?? setting.object) : undefined;
    // The holder's own reference already reports its object as missing.
    const data = keys({ data: keys({ object: object === setting.object ? guess(objectName) : objectName }) });
    return all(
      choose(() => isObjectData && data),
      within({ object, rule }, read),
    );
  });

const fields = each(fieldEntry);

const column = all(fieldEntry, keys({ 'summary prefix': warning(keys({ field: fieldName })), action: actionName }));

const tabs = each(keys({ view: viewName, filter: warning(runFilter) }));

/** In a block such as `kanban`, each key that ends in `Field` names one, and each that ends in `Fields` several. */
export const fieldKeys = each(
  choose((_, { key }) =>
    key.endsWith('Field') ? fieldName : /^(fields|quickFilters)$|Fields$/.test(key) && warning(fields),
  ),
);

const bulkAction = keys({
  name: actionName,
  patch: warning(fieldValues),
  requiredPermissions: capabilityNames,
  visible: condition,
  params: each(
    all(
      guess(keys({ name: fieldName })),
      warning(ofObjectAt('object', keys({ object: objectName, labelField: fieldName }))),
    ),
  ),
});

/** What a list view and a list page have in common. */
export const listKeyReferences = keys({
  columns: each(column),
  'filter filterBy': runFilter,
  sort,
  searchableFields: each(fieldName),
  kanban: all(fieldKeys, keys({ columns: guess(fields) })),
  'calendar gantt timeline': fieldKeys,
  pageName: warning(item('page', 'view-page-unresolved')),
  chart: chartReferences,
  'gallery map tree grouping': warning(fieldKeys),
  'filterableFields hiddenFields fieldOrder': warning(fields),
  rowColor: warning(
    choose((value) => keys({ field: fieldName, colors: each(itsKey(optionOf(nameAt(value, 'field')))) })),
  ),
  userFilters: keys({ fields: warning(fields), tabs }),
  tabs,
  conditionalFormatting: warning(each(keys({ condition, field: fieldName }))),
  'rowActions bulkActions buttons': each(actionName),
  bulkActionDefs: each(bulkAction),
  userActions: keys({ buttons: each(actionName) }),
  navigation: keys({ view: viewName }),
  addRecord: keys({ formView: viewName }),
  sourceView: viewName,
});

export const listReferences = showing('list-view-field-unknown', listKeyReferences);

const formField = all(
  fieldEntry,
  keys({
    'visibleWhen visibleOn': condition,
    dependsOn: oneOrMany(fieldEntry),
    reference: objectName,
    options: each(keys({ visibleWhen: condition })),
    publicPicker: ofObjectAt('object', keys({ object: objectName, displayFields: fields, filter: runFilter })),
  }),
);

/** The children that a form edits beside their parent. */
export const subform = all(
  keys({ childObject: within({ severity: 'error' }, objectName), totalField: fieldName }),
  ofObjectAt('childObject', keys({ 'relationshipField amountField': fieldName, 'columns fields': fields })),
);

export const formSections = each(keys({ fields: each(formField), 'visibleWhen visibleOn': condition }));

export const formReferences = showing(
  'form-field-unknown',
  warning(keys({ 'sections groups': formSections, subforms: each(subform), defaults: fieldValues })),
);
