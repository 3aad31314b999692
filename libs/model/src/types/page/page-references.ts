import { nameAt, valueAt, words } from '@metaledger/json';
import { condition } from '../../formulas/expressions';
import { filter, sort } from '../../references/filters';
import {
  actionName,
  fieldEntry,
  fieldName,
  fieldTemplate,
  item,
  objectName,
  optionOf,
  staticName,
  viewName,
} from '../../references/names';
import {
  all,
  choose,
  each,
  guess,
  keys,
  ofObjectAt,
  oneOrMany,
  type Reader,
  warning,
  within,
} from '../../references/reader';
import { actionReferences } from '../action/action';
import { chartReferences } from '../dataset/chart';
import { fieldKeys, formSections, listKeyReferences } from '../view/view-references';

const fields = each(fieldEntry);

/** A component's properties are open, so a key that usually names a field is only taken to. */
const componentFields = all(
  fieldKeys,
  keys({
    'field groupBy cardTitle': fieldName,
    columns: fields,
    'filter defaultFilters': filter,
    sort,
    aggregate: keys({ 'field groupBy': fieldName }),
    sections: formSections,
    'calendar kanban': fieldKeys,
  }),
);

const OBJECT_KEYS = 'objectName object childObject data.object';

/** A block that may name an object of its own, and else is about the one around it. */
const block = (read: Reader): Reader =>
  choose((value) => {
    const hasOwnObject = words(OBJECT_KEYS).some((key) => nameAt(value, key));
    const named = keys({ 'objectName object childObject': staticName(objectName), data: keys({ object: objectName }) });
    return hasOwnObject ? all(named, ofObjectAt(OBJECT_KEYS, read)) : read;
  });

const related: Reader = block(componentFields);

/** Components nest under any key of another's properties. */
const nested: Reader = each(
  choose((value) => (nameAt(value, 'type') && isComponent(value) ? component : all(ITEM, nested))),
);
const isComponent = (value: unknown): boolean =>
  /[:-]/.test(nameAt(value, 'type') ?? '') ||
  ['properties', 'dataSource'].some((key) => valueAt(value, key) !== undefined);
const ITEM = keys({ visibleWhen: condition });

const properties = (type: string): Reader =>
  all(
    choose((value) => {
      if (nameAt(value, 'dataset')) return chartReferences;
      // Only these kinds are known to show fields.
      const showsFields = /^(record:|object-|element:(record_picker|number|form|filter))/.test(type);
      const read = block(
        all(componentFields, keys({ 'details entries': each(related), add: keys({ picker: related }) })),
      );
      return showsFields ? read : guess(read);
    }),
    choose((value) => guess(keys({ stages: each(keys({ value: optionOf(nameAt(value, 'statusField')) })) }))),
    keys({
      visible: condition,
      'title subtitle': guess(fieldTemplate),
      'actions actionNames': each(actionName),
      action: all(keys({ 'name actionName': actionName }), actionReferences),
    }),
  );

const component: Reader = choose((value) => {
  const own = keys({ properties: properties(nameAt(value, 'type') ?? '') });
  return all(
    keys({
      'visibleWhen visibility': condition,
      dataSource: ofObjectAt(
        'object',
        keys({ object: within({ severity: 'error' }, staticName(objectName)), view: viewName, filter, sort }),
      ),
    }),
    nameAt(value, 'dataSource.object') ? ofObjectAt('dataSource.object', own) : own,
    keys({ 'properties children': nested }),
  );
});

export const pageReferences = within(
  { rule: 'page-field-unknown', hasOwnVariables: true },
  all(
    keys({ object: objectName, assignedProfiles: guess(each(item('permission'))) }),
    ofObjectAt(
      'object',
      warning(keys({ regions: each(keys({ components: each(component) })), slots: each(oneOrMany(component)) })),
    ),
    ofObjectAt(
      'interfaceConfig.source object',
      keys({ interfaceConfig: all(keys({ source: objectName }), listKeyReferences) }),
    ),
  ),
);
