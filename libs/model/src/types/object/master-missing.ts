import { isObject, nameAt, quote } from '@metaledger/json';
import { mastersOf } from '../../fields/field-paths';
import { datasourceOf, type ObjectBody } from '../../fields/object-shape';
import type { Flaw, FlawDetail } from '../../findings/finding';
import type { Reference } from '../../references/reference';

const about = { rule: 'master-missing', severity: 'warning', path: 'sharingModel' } as const;

/** `controlled_by_parent` needs a master that a query can reach. */
export function masterMissing(object: ObjectBody): Flaw[] {
  if (object.sharingModel !== 'controlled_by_parent' || mastersOf(object).length > 0) return [];
  const message = "It is controlled by its parent, and has no master_detail field. So each record is its owner's.";
  return [{ ...about, message, hint: 'Add such a field, or choose another "sharingModel".' }];
}

export function masterElsewhere(object: ObjectBody): Reference[] {
  if (object.sharingModel !== 'controlled_by_parent' || !isObject(object.fields)) return [];
  const check = (master: ObjectBody): FlawDetail | undefined =>
    datasourceOf(master) === datasourceOf(object)
      ? undefined
      : {
          message: `Its master ${quote(master.name)} is in another datasource. Only a member who reaches every record there reaches these.`,
          hint: 'Keep both in one datasource, or choose another "sharingModel".',
        };
  return Object.entries(object.fields).flatMap(([key, field]) => {
    const name = nameAt(field, 'type') === 'master_detail' ? nameAt(field, 'reference') : undefined;
    return name === undefined
      ? []
      : { ...about, path: `fields.${key}.reference`, target: { type: 'object', name }, check };
  });
}
