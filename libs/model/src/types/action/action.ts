import { nameAt, own } from '@metaledger/json';
import { condition } from '../../formulas/expressions';
import { capabilityNames, fieldName, fieldValues, item, matches, objectName, viewName } from '../../references/names';
import { all, choose, each, guess, keys, ofObjectAt, type Reader, warning, within } from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { type ActionBody, actionSchema } from '../../shared-shapes/action-shape';

/** A parameter may stand for a field of the action's object, or of another. */
const parameter = all(
  keys({ 'reference objectOverride': objectName, visible: condition, options: each(keys({ visibleWhen: condition })) }),
  choose((value) => (nameAt(value, 'objectOverride') ? ofObjectAt('objectOverride', FIELD) : FIELD)),
);
const FIELD = keys({ field: fieldName });

const TARGETS: Record<string, Reader> = {
  flow: item('flow', 'action-flow-unknown'),
  form: viewName,
  url: guess(matches(/\$\{\s*record\.([\w.]+)\s*\}/dg, fieldName)),
  modal: guess(all(item('page'), objectName)),
};

/** An action inside an object or a page is about that one's object, unless it names another. */
export const actionReferences = within(
  (value, { setting }) => ({ object: nameAt(value, 'objectName') ?? setting.object, rule: 'action-field-unknown' }),
  all(
    keys({ objectName }),
    choose((value) => keys({ target: choose(() => own(TARGETS, nameAt(value, 'type') ?? '')) })),
    keys({
      params: each(parameter),
      'visible disabled': condition,
      patch: fieldValues,
      recordIdField: warning(fieldName),
      requiredPermissions: capabilityNames,
    }),
  ),
);

export const actionType: MetadataType<ActionBody> = {
  name: 'action',
  isNotRun: true,
  schema: actionSchema,
  references: actionReferences,
};
