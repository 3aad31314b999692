import { z } from 'zod';
import { closed, identifier, itemShape, maybe, text } from '../schema/shapes';
import { actionSchema } from '../shared-shapes/action-shape';
import { listConfig } from '../shared-shapes/list-config';
import { fieldSchema, uniqueness } from './field';

export const VALIDATION_NEEDS = {
  script: ['condition'],
  state_machine: ['field', 'transitions'],
  format: ['field'],
  cross_field: ['condition', 'fields'],
  json_schema: ['field', 'schema'],
  conditional: ['when', 'then'],
};

const validation = closed(
  { name: z.string(), type: z.enum(Object.keys(VALIDATION_NEEDS) as (keyof typeof VALIDATION_NEEDS)[]), message: text },
  `label description active events priority severity tags condition field transitions initialStates regex format
   fields schema when then otherwise`,
  (rule, complain) => {
    for (const key of VALIDATION_NEEDS[rule.type]) {
      if (rule[key] === undefined) complain(key, `A ${rule.type} validation needs "${key}"`);
    }
  },
);

const sharingModel = maybe.oneOf('private', 'public_read', 'public_read_write', 'controlled_by_parent');

export const fieldMap = z.record(identifier, fieldSchema);

/** The keys that an extension may set as well. */
export const extensibleKeys = {
  label: maybe.string,
  pluralLabel: maybe.string,
  description: maybe.string,
  validations: z.array(validation).optional(),
  indexes: z.array(closed({ fields: z.array(z.string()).min(1), name: maybe.string, unique: uniqueness })).optional(),
};

export const objectSchema = itemShape(
  {
    name: identifier,
    fields: fieldMap,
    ...extensibleKeys,
    icon: maybe.string,
    datasource: z.string().nullish(),
    external: closed(
      {
        remoteName: maybe.string,
        remoteSchema: maybe.string,
        writable: maybe.boolean,
        columnMap: z.record(z.string(), z.string()).optional(),
        ignoreColumns: maybe.strings,
      },
      'introspectedAt',
    ).optional(),
    sharingModel,
    externalSharingModel: sharingModel,
    nameField: maybe.string,
    displayNameField: maybe.string,
    stageField: z.union([z.string(), z.literal(false)]).optional(),
    highlightFields: maybe.strings,
    searchableFields: maybe.strings,
    titleFormat: maybe.expression,
    enable: closed({
      trackHistory: maybe.boolean,
      searchable: maybe.boolean,
      apiEnabled: maybe.boolean,
      files: maybe.boolean,
      feeds: maybe.boolean,
      activities: maybe.boolean,
      clone: maybe.boolean,
      apiMethods: z.array(z.enum(['get', 'list', 'create', 'update', 'delete', 'bulk'])).optional(),
    }).optional(),
    listViews: z.record(z.string(), listConfig).optional(),
    actions: z.array(actionSchema).optional(),
    isSystem: maybe.boolean,
    managedBy: maybe.oneOf('platform', 'config', 'system-data', 'engine-owned', 'append-only', 'better-auth'),
    ownership: maybe.oneOf('user', 'business_unit', 'org', 'none'),
  },
  `systemFields userActions fieldGroups tenancy access requiredPermissions lifecycle activityMilestones publicSharing
   editMode fileAccessDelegate`,
);

export type ObjectBody = z.infer<typeof objectSchema>;

export function datasourceOf({ datasource }: ObjectBody): string {
  return datasource === undefined || datasource === null || datasource === '' ? 'default' : datasource;
}
