import { type HostFunctions, TYPE } from '@metaledger/expressions';
import { isObject, type JsonObject, nameAt, own, valueAt } from '@metaledger/json';
import type { Field } from '../../fields/field';
import { lookupTarget, MASTER, masterOf } from '../../fields/field-paths';
import { returnedTypes } from '../../fields/field-types';
import type { ObjectBody } from '../../fields/object-shape';
import { cel, condition } from '../../formulas/expressions';
import { filterOn, runFilter } from '../../references/filters';
import {
  capabilityNames,
  fieldEntry,
  fieldName,
  fieldTemplate,
  objectName,
  optionOf,
  refer,
} from '../../references/names';
import {
  all,
  child,
  choose,
  each,
  guess,
  itsKey,
  keys,
  listed,
  ofObjectAt,
  oneOrMany,
  type Place,
  type Reader,
  readReferences,
  warning,
  within,
} from '../../references/reader';
import { lookupTopic } from '../../references/reference';
import { actionReferences } from '../action/action';
import { listReferences } from '../view/view-references';
import { externalOnManaged } from './external-on-managed';
import { formulaCycle } from './formula-cycle';
import { masterElsewhere } from './master-missing';
import { schemaNotAllowed } from './schema-not-allowed';
import { summaryInvalid } from './summary-invalid';
import { tooManyFields } from './too-many-fields';
import { unknownDatasource } from './unknown-datasource';
import { checkNotRun, regexInvalid } from './validation-invalid';

/** A rule of the object that this service runs on records. */
const runCondition = cel({ gives: [TYPE.bool], isRun: true });

const lookup: Reader = (place) => {
  const { value, key } = place;
  const name = lookupTarget(value as Field);
  const reference = {
    rule: 'object-reference-unknown',
    target: { type: 'object', name: name ?? '' },
    relays: lookupTopic(key),
  };
  if (name) refer(child(place, nameAt(value, 'reference') ? 'reference' : 'type', name), reference);
  if (name && nameAt(value, 'type') === 'master_detail')
    refer(child(place, 'reference', name), { ...reference, relays: lookupTopic(MASTER), check: () => undefined });
  // These describe the records that can be picked.
  if (name) within({ object: name }, PICKER)(place);
};
const PICKER = warning(
  keys({ 'displayField descriptionField': fieldName, lookupColumns: each(fieldEntry), lookupFilters: runFilter }),
);

const formula: Reader = (place) => {
  keys({ expression: cel({ gives: returnedTypes(place.value as Field), isRun: true }) })(place);
  formulaCycle(place);
};

const autonumber = keys({ 'autonumberFormat format': warning(fieldTemplate) });
const BY_TYPE: Record<string, Reader> = { formula, summary: formulaCycle, autonumber };
const OTHER_EXPRESSION = keys({ expression: cel() });

const fieldKeys = keys({
  summaryOperations: all(
    ofObjectAt(
      'object',
      keys({ object: objectName, 'field relationshipField': fieldName, filter: filterOn(fieldName, fieldName) }),
    ),
    summaryInvalid,
  ),
  'requiredWhen readonlyWhen': within((_, { path }) => ({ recordRule: path }), runCondition),
  visibleWhen: condition,
  defaultValue: choose((value) => isObject(value) && cel()),
  options: each(keys({ visibleWhen: condition })),
  dependsOn: warning(oneOrMany(fieldEntry)),
  // A parent shows these of its children, so they are fields of this object.
  'inlineAmountField referenceVia': warning(fieldName),
  relatedListColumns: warning(each(fieldEntry)),
  relatedListFilter: warning(runFilter),
  inlineColumns: warning(
    each(all(fieldEntry, keys({ reference: objectName, 'readonlyWhen requiredWhen': condition }))),
  ),
  requiredPermissions: capabilityNames,
});

const field: Reader = (place) => {
  const { value } = place;
  if (!isObject(value)) return;
  lookup(place);
  (own(BY_TYPE, String(value.type)) ?? OTHER_EXPRESSION)(place);
  fieldKeys(place);
};

const states = choose((value) => {
  const state = optionOf(nameAt(value, 'field'));
  return keys({ transitions: each(all(itsKey(state), state)), initialStates: state });
});

const validationKeys: Reader = all(
  keys({
    field: fieldName,
    fields: each(fieldName),
    'condition when': runCondition,
    regex: regexInvalid,
    'then otherwise': choose(() => validation),
  }),
  states,
  choose((value) => isObject(value) && checkNotRun),
);

/** A rule that is switched off is not run, so what it lacks breaks nothing yet. */
const validation = choose((value) => (valueAt(value, 'active') === false ? warning(validationKeys) : validationKeys));

const whenShown = each(keys({ 'visibleWhen disabledWhen': condition }));

/** The keys that an extension adds to. */
export const schemaKeys = keys({
  fields: each(field),
  indexes: each(keys({ fields: each(fieldName) })),
  validations: each(within((value) => ({ recordRule: nameAt(value, 'name') ?? '' }), validation)),
});

const objectKeys = keys({
  'nameField displayNameField': fieldName,
  'highlightFields searchableFields': each(fieldName),
  listViews: each(listReferences),
  actions: each(actionReferences),
  stageField: warning(fieldName),
  titleFormat: choose((value) => {
    if (!isObject(value)) return warning(fieldTemplate);
    return value.dialect === 'cel' ? cel() : guess(keys({ source: fieldTemplate }));
  }),
  'userActions fieldGroups': whenShown,
  requiredPermissions: capabilityNames,
  tenancy: guess(keys({ 'tenantField organizationField': fieldName })),
  lifecycle: warning(keys({ ttl: keys({ field: fieldName }) })),
  activityMilestones: warning(
    each(
      choose((value) =>
        keys({ field: fieldName, value: optionOf(nameAt(value, 'field')), summary: guess(fieldTemplate) }),
      ),
    ),
  ),
  publicSharing: keys({ redactFields: warning(each(fieldName)), eligibility: condition }),
});

export const objectReferences = within(
  (value) => ({
    object: nameAt(value, 'name'),
    variables: { parent: parentOf(value) },
    rule: 'object-field-ref-unknown',
  }),
  all(
    listed((object: ObjectBody) => [
      unknownDatasource(object),
      ...externalOnManaged(object),
      ...schemaNotAllowed(object),
      ...masterElsewhere(object),
    ]),
    schemaKeys,
    objectKeys,
    listed(tooManyFields),
  ),
);

/** What the gate finds in one validation of an object, or in one condition of a field. */
export function readRecordRule(
  object: ObjectBody,
  rule: { validation: JsonObject } | { condition: unknown },
  functions: HostFunctions,
): Place['found'] {
  const setting = { object: object.name, variables: { parent: parentOf(object) }, recordRule: '' };
  return 'validation' in rule
    ? readReferences(within(setting, validation), rule.validation, functions)
    : readReferences(within(setting, runCondition), rule.condition, functions);
}

function parentOf(object: unknown): string | undefined {
  const fields = valueAt(object, 'fields');
  if (!isObject(fields)) return undefined;
  const master = masterOf({ fields } as ObjectBody);
  return master && nameAt(fields[master], 'reference');
}
