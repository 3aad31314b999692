import { quote } from '../../item-ref';
import { own } from '../../json/json';
import { LIMITS } from '../../limits';
import { destructiveChanges } from '../../rules/destructive-change';
import { externalOnManaged } from '../../rules/external-on-managed';
import { schemaNotAllowed } from '../../rules/schema-not-allowed';
import { tableReserved } from '../../rules/table-reserved';
import { unknownDatasource } from '../../rules/unknown-datasource';
import { valuesHidden } from '../../rules/values-hidden';
import type { MetadataType, Reference } from '../../schema/metadata-type';
import { each, eachEntry, lookupTopic, toField, toObject } from '../../schema/references';
import { words } from '../../schema/shapes';
import { actionReferences } from '../action';
import { listReferences } from '../view/list-config';
import type { Field } from './field';
import { type ObjectBody, objectSchema } from './object-shape';

export const SYSTEM_FIELDS: readonly string[] = words(
  'id organization_id created_at created_by updated_at updated_by owner_id owning_business_unit_id',
);

/** System fields that refer to objects of the host platform, whose fields are not judged. */
const SYSTEM_LOOKUPS = new Set(SYSTEM_FIELDS.filter((name) => /_(id|by)$/.test(name)));
const FIELD_UNKNOWN = 'object-field-ref-unknown';

const lookupTarget = (field: Field): string | undefined =>
  field.reference ?? (field.type === 'user' ? 'sys_user' : undefined);

export const objectType: MetadataType<ObjectBody> = {
  name: 'object',
  schema: objectSchema,
  providedByHost: (name) => name.startsWith('sys_'),
  ordering: (object) => Object.keys(object.fields),
  losses: (before, after) => [...destructiveChanges(before, after), ...valuesHidden(before, after)],
  inspect: tableReserved,

  references(object) {
    const ownField = (field: string | undefined, path: string): Reference[] =>
      toField(object.name, field, path, FIELD_UNKNOWN);
    return [
      unknownDatasource(object),
      ...externalOnManaged(object),
      ...schemaNotAllowed(object),
      ...eachEntry(object.fields, 'fields', fieldReferences),
      ...each(object.indexes, 'indexes', (index, path) => each(index.fields, `${path}.fields`, ownField)),
      ...ownField(object.nameField, 'nameField'),
      ...ownField(object.displayNameField, 'displayNameField'),
      ...each(object.highlightFields, 'highlightFields', ownField),
      ...each(object.searchableFields, 'searchableFields', ownField),
      ...eachEntry(object.listViews, 'listViews', (list, path) => listReferences(list, object.name, path)),
      ...each(object.actions, 'actions', (action, path) => actionReferences(action, `${path}.`)),
    ];
  },

  surface: (object) => Object.entries(object.fields).map(([name, field]) => `${name}>${lookupTarget(field) ?? ''}`),

  lacks(object, need, probe) {
    const [name = '', ...rest] = need.name.split('.', LIMITS.pathSegments + 1);
    if (rest.length >= LIMITS.pathSegments) {
      return {
        target: need.name,
        message: `A field path has ${LIMITS.pathSegments} segments at most.`,
        hint: 'Cross fewer lookups.',
      };
    }
    const field = own(object.fields, name);
    const target = `${object.name}.${name}`;
    if (!field && !SYSTEM_FIELDS.includes(name)) {
      return {
        target,
        message: `Object ${quote(object.name)} has no field ${quote(name)}.`,
        hint: 'Name a field that the object has, or add the field.',
        misspelling: { name, among: () => [...Object.keys(object.fields), ...SYSTEM_FIELDS] },
      };
    }
    if (rest.length === 0 || (!field && SYSTEM_LOOKUPS.has(name))) return undefined;
    const next = field && lookupTarget(field);
    if (next) return probe('object', next, { kind: 'field', name: rest.join('.') });
    const message = `Field ${quote(name)} of object ${quote(object.name)} is not a lookup, so a path cannot go through it.`;
    return { target: `${target}.`, message, hint: 'Only a field with a "reference" leads to another object.' };
  },
};

function fieldReferences(field: Field, path: string, name: string): Reference[] {
  const [target, summary] = [lookupTarget(field), field.summaryOperations];
  if (!target && !summary) return [];
  return [
    ...toObject(target, `${path}.${field.reference ? 'reference' : 'type'}`).map((lookup) => ({
      ...lookup,
      relays: lookupTopic(name),
    })),
    ...toObject(summary?.object, `${path}.summaryOperations.object`),
    ...toField(summary?.object, summary?.field, `${path}.summaryOperations.field`, FIELD_UNKNOWN),
  ];
}
