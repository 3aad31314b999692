import type { Flaw } from '../finding';
import { quote } from '../item-ref';
import { own } from '../json/json';
import { LIMITS } from '../json/limits';
import { actionReferences } from './action';
import type { Field } from './field';
import { listReferences } from './list-config';
import type { MetadataType, Reference } from './metadata-type';
import { objectLosses } from './object-losses';
import { datasourceOf, type ObjectBody, objectSchema } from './object-shape';
import { each, eachEntry, lookupTopic, toField, toObject } from './references';

export const SYSTEM_FIELDS: readonly string[] = [
  'id',
  'organization_id',
  'created_at',
  'created_by',
  'updated_at',
  'updated_by',
  'owner_id',
  'owning_business_unit_id',
];

/** System fields that refer to objects of the host platform, whose fields are not judged. */
const SYSTEM_LOOKUPS = new Set(SYSTEM_FIELDS.filter((name) => /_(id|by)$/.test(name)));
const FIELD_UNKNOWN = 'object-field-ref-unknown';
const RESERVED_TABLE = /^(_metaledger|sqlite_)/i;
const RESERVED_SCHEMA = /^(metaledger|information_schema|pg_.*)$/i;

export const isReservedSchema = (schema: string): boolean => RESERVED_SCHEMA.test(schema);
export const isReservedTable = (table: string): boolean => RESERVED_TABLE.test(table);

const lookupTarget = (field: Field): string | undefined =>
  field.reference ?? (field.type === 'user' ? 'sys_user' : undefined);

export const objectType: MetadataType<ObjectBody> = {
  name: 'object',
  schema: objectSchema,
  providedByHost: (name) => name.startsWith('sys_'),
  ordering: (object) => Object.keys(object.fields),
  losses: objectLosses,
  inspect: reservedNames,

  references(object) {
    const ownField = (field: string | undefined, path: string): Reference[] =>
      toField(object.name, field, path, FIELD_UNKNOWN);
    return [
      ...datasourceReferences(object),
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

function datasourceReferences(object: ObjectBody): Reference[] {
  const target = { type: 'datasource', name: datasourceOf(object) };
  const binding: Reference = { path: 'datasource', rule: 'datasource-unknown', target, refusesDraft: true };
  if (!object.external) return [binding];
  const need = { kind: 'external tables', name: object.name };
  const references = [
    binding,
    { ...binding, path: 'external', pathInTarget: 'schemaMode', rule: 'external-on-managed', need },
  ];
  const { remoteSchema } = object.external;
  if (remoteSchema === undefined) return references;
  return [
    ...references,
    {
      path: 'external.remoteSchema',
      rule: 'schema-not-allowed',
      severity: 'warning',
      target,
      need: { kind: 'schema', name: remoteSchema },
    },
  ];
}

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

function reservedNames({ name, external }: ObjectBody): Flaw[] {
  const paths = [
    isReservedTable(external?.remoteName ?? name) && (external?.remoteName ? 'external.remoteName' : 'name'),
    isReservedSchema(external?.remoteSchema ?? '') && 'external.remoteSchema',
  ];
  return paths
    .filter((path) => path !== false)
    .map((path) => ({
      rule: 'table-reserved',
      path,
      message: 'This names a table or schema that belongs to the service or to the database itself.',
      hint: 'Choose another name.',
      refusesDraft: true,
    }));
}
