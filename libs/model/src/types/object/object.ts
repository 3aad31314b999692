import { isObject, nameAt } from '@metaledger/json';
import { fieldSchema } from '../../fields/field';
import { objectLacks, objectSurface } from '../../fields/field-needs';
import { type ObjectBody, objectSchema } from '../../fields/object-shape';
import type { MetadataType } from '../../schema/metadata-type';
import { autonumberInvalid } from './autonumber-invalid';
import { defaultOutOfBounds } from './default-out-of-bounds';
import { destructiveChanges } from './destructive-change';
import { masterMissing } from './master-missing';
import { objectReferences } from './object-references';
import { ownerField } from './owner-field';
import { tableReserved } from './table-reserved';
import { tenancyInvalid } from './tenancy-invalid';
import { uniqueConcealed } from './unique-concealed';
import { validationInvalid } from './validation-invalid';
import { valuesHidden } from './values-hidden';

export const objectType: MetadataType<ObjectBody> = {
  name: 'object',
  schema: objectSchema,
  isSchema: true,
  isExtensible: true,
  hasStorage: true,
  parts: ['field'],
  providedByHost: (name) => name.startsWith('sys_'),
  ordering: (object) => Object.keys(object.fields),
  losses: (before, after) => [...destructiveChanges(before, after), ...valuesHidden(before, after)],
  inspect: (object) => [
    ...tableReserved(object),
    ...tenancyInvalid(object),
    ...ownerField(object),
    ...uniqueConcealed(object),
    ...defaultOutOfBounds(object),
    ...validationInvalid(object),
    ...autonumberInvalid(object),
    ...masterMissing(object),
  ],
  references: objectReferences,
  surface: objectSurface,
  lacks: objectLacks,
  salvage({ name, fields, datasource }) {
    if (!isObject(fields)) return undefined;
    // A field with a fault still has its name, and may hold anything.
    const usable = Object.entries(fields).map(([key, field]): [string, unknown] => [
      key,
      fieldSchema.safeParse(field).success ? field : { type: 'json', reference: nameAt(field, 'reference') ?? '' },
    ]);
    return {
      name,
      datasource: typeof datasource === 'string' ? datasource : undefined,
      fields: Object.fromEntries(usable),
    };
  },
};
