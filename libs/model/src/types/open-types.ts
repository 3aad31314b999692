import { isObject, nameAt, valueAt } from '@metaledger/json';
import { cel, condition } from '../formulas/expressions';
import {
  actionName,
  fieldName,
  fieldValues,
  fieldWords,
  item,
  matches,
  objectName,
  optionOf,
  staticName,
  viewName,
} from '../references/names';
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
} from '../references/reader';
import type { MetadataType } from '../schema/metadata-type';
import { chartMember } from './dataset/chart';
import { sharingRuleIdle, sharingRuleReferences } from './permission/sharing-rule';
import { seedInvalid } from './seed/seed';

/** A hook may name several objects. Its condition is then judged for each. */
const hook = choose((value) => {
  const objects = [valueAt(value, 'object')].flat().filter((name) => typeof name === 'string');
  const read = keys({ condition });
  const conditions = objects
    .slice(0, MOST_HOOKED)
    .map((object) => within({ object }, objects.length > 1 ? warning(read) : read));
  return all(keys({ object: oneOrMany(staticName(objectName)) }), ...(conditions.length > 0 ? conditions : [read]));
});
const MOST_HOOKED = 20;

const fieldNames = oneOrMany(fieldName);

const seed = ofObjectAt(
  'object',
  keys({
    object: objectName,
    externalId: warning(fieldNames),
    records: each(all(fieldValues, each(choose((value) => isObject(value) && cel())))),
  }),
);

const mapping = ofObjectAt(
  'targetObject',
  keys({
    targetObject: objectName,
    fieldMapping: each(
      keys({
        target: fieldNames,
        params: guess(ofObjectAt('object', keys({ object: objectName, 'fromField toField': fieldName }))),
      }),
    ),
    upsertKey: fieldNames,
  }),
);

const isOneWord = (value: unknown): boolean => typeof value === 'string' && /^[a-z_]\w*$/.test(value);

/** A cube is written in SQL. A text that is one word there is usually an object or a field. */
const cubeMember = keys({
  sql: choose((value) => (isOneWord(value) ? warning(fieldName) : fieldWords)),
  filters: each(keys({ sql: fieldWords })),
});
const cube = ofObjectAt(
  'sql',
  keys({
    sql: choose((value) => isOneWord(value) && warning(objectName)),
    'measures dimensions': each(cubeMember),
    joins: guess(
      each(
        all(
          itsKey(objectName),
          within((_, { key }) => ({ object: key }), keys({ sql: matches(/=\s*\$\{\w+\}\.(\w+)$/dg, fieldName) })),
          keys({
            name: objectName,
            sql: all(
              matches(/\$\{(\w+)\}/dg, all(objectName, item('analytics_cube'))),
              matches(/^\$\{\w+\}\.(\w+)/dg, fieldName),
            ),
          }),
        ),
      ),
    ),
  }),
);

const api = all(
  choose((value) => nameAt(value, 'type') === 'flow' && keys({ target: item('flow') })),
  choose((value) => nameAt(value, 'type') === 'object_operation' && keys({ target: guess(objectName) })),
  keys({ objectParams: keys({ object: objectName }) }),
);

const translatedObject = all(
  itsKey(objectName),
  within(
    (_, { key }) => ({ object: key }),
    keys({
      fields: each(
        all(
          itsKey(fieldName),
          choose((_, { key }) => keys({ options: each(itsKey(optionOf(key))) })),
        ),
      ),
      _views: each(itsKey(viewName)),
      _actions: each(itsKey(actionName)),
    }),
  ),
);

const translatedDataset = all(
  itsKey(item('dataset')),
  within((_, { key }) => ({ dataset: key }), keys({ 'dimensions measures': each(itsKey(chartMember)) })),
);

const translated = (type: string): Reader => each(itsKey(item(type)));
const texts = keys({
  objects: each(translatedObject),
  datasets: each(translatedDataset),
  apps: guess(translated('app')),
  dashboards: translated('dashboard'),
  pages: translated('page'),
  flows: translated('flow'),
  globalActions: each(itsKey(actionName)),
});

/** The types whose bodies need only a name, and what is known to be a reference in each. */
export const OPEN_TYPES: Readonly<Record<string, Reader | undefined>> = {
  hook,
  position: undefined,
  // The texts stand at the top, or under each locale.
  translation: warning(all(texts, each(texts))),
  email_template: undefined,
  seed,
  mapping,
  doc: undefined,
  tool: keys({ objectName: warning(objectName) }),
  skill: keys({ tools: guess(each(item('tool'))) }),
  agent: keys({ skills: guess(each(item('skill'))), tools: guess(each(keys({ name: item('tool') }))) }),
  job: undefined,
  api,
  capability: undefined,
  webhook: ofObjectAt('object', keys({ object: staticName(objectName), payloadFields: warning(fieldNames) })),
  connector: undefined,
  sharing_rule: sharingRuleReferences,
  analytics_cube: cube,
};

/** Where one of them differs from the rest. */
export const OPEN_TYPE_TRAITS: Readonly<Record<string, Partial<MetadataType>>> = {
  doc: { isNotRun: false },
  position: { isNotRun: false },
  capability: { isNotRun: false },
  sharing_rule: { isNotRun: false, inspect: sharingRuleIdle },
  translation: { isNotRun: false, perOrganization: true, impliedName: (_, packageName) => packageName ?? 'texts' },
  seed: {
    isNotRun: false,
    inspect: seedInvalid,
    // Two packages may both seed one object.
    impliedName: ({ object }, packageName) =>
      typeof object === 'string' && [packageName, object].filter(Boolean).join('.'),
  },
};
