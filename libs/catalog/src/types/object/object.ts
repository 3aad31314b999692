import { isObject } from '../../json/json';
import { nameAt } from '../../references/reader';
import { defaultOutOfBounds } from '../../rules/default-out-of-bounds';
import { destructiveChanges } from '../../rules/destructive-change';
import { ownerField } from '../../rules/owner-field';
import { tableReserved } from '../../rules/table-reserved';
import { tenancyInvalid } from '../../rules/tenancy-invalid';
import { uniqueConcealed } from '../../rules/unique-concealed';
import { validationInvalid } from '../../rules/validation-invalid';
import { valuesHidden } from '../../rules/values-hidden';
import type { MetadataType } from '../../schema/metadata-type';
import { fieldSchema } from './field';
import { objectLacks, objectSurface } from './field-needs';
import { objectReferences } from './object-references';
import { type ObjectBody, objectSchema } from './object-shape';

export const objectType: MetadataType<ObjectBody> = {
  name: 'object',
  schema: objectSchema,
  isSchema: true,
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
