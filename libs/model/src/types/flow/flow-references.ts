import { parseExpression, TYPE } from '@metaledger/expressions';
import { isObject, nameAt, own, valueAt } from '@metaledger/json';
import { cel } from '../../formulas/expressions';
import { filter, filterOn, sort } from '../../references/filters';
import {
  fieldName,
  fieldValues,
  item,
  matches,
  objectName,
  positionName,
  referToField,
  staticName,
} from '../../references/names';
import {
  all,
  choose,
  each,
  guess,
  keys,
  ofObjectAt,
  oneOrMany,
  part,
  type Reader,
  readReferences,
  type Setting,
  warning,
  within,
} from '../../references/reader';
import { flowEdgeUnknown } from './flow-edge-unknown';

const flowName = staticName(item('flow'));
const stepObject = staticName(objectName);

/** The older form of a condition is a template, such as `{amount} > 100`. */
const flowCondition = choose((value) =>
  typeof value === 'string' && /\{[\w.$]+\}/.test(value) && parseExpression(value).fault
    ? undefined
    : cel({ gives: [TYPE.bool], hasBareFields: true }),
);

/** `{record.title}`, or the same with a variable that a step has filled with a record. */
const token: Reader = (place) => {
  const [root = '', ...names] = String(place.value).split('.');
  const { object, variables } = place.setting;
  const owner = ['record', '$record', 'previous'].includes(root) ? object : own(variables, root);
  // A path may go on into a JSON value, or be a list's `length`.
  const field = part(place, names.join('.'), root.length + 1);
  const setting = {
    ...place.setting,
    object: owner,
    severity: 'warning',
    isGuess: owner !== object || names.length > 1,
  } as const;
  if (names.length > 0) referToField({ ...field, setting }, { kind: 'value', name: names.join('.') });
};
const tokens = matches(/\{\s*([$\w]+\.[\w.]+)\s*\}/dg, token);

const BLOCKS = ['body', 'try', 'catch', 'branches'];
const isGraph = (value: unknown): boolean => Array.isArray(valueAt(value, 'nodes'));

/** Templates may stand in any text of a step. The steps of a block have their own turn. */
const templates: Reader = choose((value) => (typeof value === 'string' ? tokens : !isGraph(value) && each(templates)));

const onRecords = ofObjectAt(
  'objectName object',
  keys({
    'objectName object': stepObject,
    'filter filters': filterOn(staticName(fieldName)),
    fields: choose((value) => (Array.isArray(value) ? warning(each(fieldName)) : fieldValues)),
    sort: warning(sort),
  }),
);

const approver = choose((value) => {
  const type = nameAt(value, 'type');
  return keys({ value: type === 'field' ? warning(fieldName) : choose(() => type === 'position' && positionName) });
});

const STEPS: Record<string, Reader> = {
  start: keys({
    objectName: warning(item('object', 'flow-trigger-unknown-object')),
    expand: warning(each(fieldName)),
    timeRelative: ofObjectAt('object', keys({ object: objectName, dateField: fieldName, filter })),
  }),
  get_record: onRecords,
  create_record: onRecords,
  update_record: onRecords,
  delete_record: onRecords,
  screen: all(
    ofObjectAt('objectName', keys({ objectName: stepObject, defaults: warning(fieldValues) })),
    keys({ fields: each(keys({ visibleWhen: cel({ gives: [TYPE.bool] }) })) }),
  ),
  subflow: keys({ flowName }),
  map: keys({ flowName, itemObject: warning(stepObject) }),
  decision: keys({ conditions: each(keys({ expression: flowCondition })) }),
  assignment: keys({ assignments: each(choose((value) => isObject(value) && cel({ hasBareFields: true }))) }),
  notify: keys({
    sourceObject: warning(stepObject),
    template: guess(item('email_template')),
    actionUrl: guess(matches(/^\/(\w+)(?![^/?#])/dg, objectName)),
  }),
  approval: keys({ approvers: each(approver), approvalStatusField: warning(fieldName) }),
};

/** A kind of step that a plugin adds. */
const otherStep = guess(all(onRecords, keys({ flowName })));

const blocks = keys({ [BLOCKS.join(' ')]: oneOrMany(choose((value) => isGraph(value) && graph)) });

const node = choose((value) =>
  keys({
    config: all(
      own(STEPS, nameAt(value, 'type') ?? '') ?? otherStep,
      keys({ condition: flowCondition }),
      templates,
      blocks,
    ),
    connectorConfig: all(keys({ connectorId: guess(item('connector')) }), templates),
  }),
);

const graph: Reader = all(
  keys({ nodes: each(node), edges: each(keys({ condition: flowCondition })) }),
  flowEdgeUnknown,
);

/** The object of the record that starts a flow, and that of each variable which a step fills with records. */
function recordsOf(flow: unknown): Pick<Setting, 'object' | 'variables'> {
  const variables = new Map<string, string | undefined>();
  let object: string | undefined;
  // A variable that holds the records of two objects in turn stands for neither.
  const fill = (name: string | undefined, owner: string | undefined): void => {
    if (name !== undefined)
      variables.set(name, variables.has(name) && variables.get(name) !== owner ? undefined : owner);
  };
  const step: Reader = (place) => {
    const at = (key: string): string | undefined => nameAt(place.value, `config.${key}`);
    if (nameAt(place.value, 'type') === 'start') object ??= at('objectName') ?? at('timeRelative.object');
    if (nameAt(place.value, 'type') === 'get_record') fill(at('outputVariable'), at('objectName'));
    fill(at('iteratorVariable'), at('itemObject') ?? variables.get(at('collection')?.slice(1, -1) ?? '.'));
    keys({ config: keys({ [BLOCKS.join(' ')]: oneOrMany(steps) }) })(place);
  };
  const steps = keys({ nodes: each(step) });
  readReferences(steps, flow);
  return { object, variables: Object.fromEntries(variables) };
}

export const flowReferences = within((flow) => ({ ...recordsOf(flow), rule: 'flow-field-unknown' }), graph);
