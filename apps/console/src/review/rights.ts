import { objectIn, words } from '../format';

const RIGHTS = new Map(
  Object.entries({
    allowRead: 'read',
    allowCreate: 'create',
    allowEdit: 'edit',
    allowDelete: 'delete',
    allowTransfer: 'transfer',
    viewAllRecords: 'see all',
    modifyAllRecords: 'change all',
    readable: 'read',
    editable: 'edit',
  }),
);

/** A difference in the grants of a permission set. The key of a field has a dot in it, so its path cannot be split. */
export function rightsInWords(set: string, path: string, from: unknown, to: unknown): string[] | undefined {
  if (path === 'fields')
    return Array.isArray(to)
      ? []
      : Object.entries(objectIn(to ?? from)).flatMap(([key, limit]) => limitInWords(set, key, to && limit));
  const [, object, field, right] = /^(?:objects\.([^.]+)|fields\.([^.]+\.[^.]+))(?:\.(\w+))?$/.exec(path) ?? [];
  if (field !== undefined && right === undefined) return [limitInWords(set, field, to)];
  const verb = RIGHTS.get(right ?? '');
  if (verb === undefined) return undefined;
  const what = field ? `the field ${field}` : `records of ${object === '*' ? 'every object' : words(object ?? '')}`;
  if (to === undefined) return [`No longer says whether ${set} may ${verb} ${what}`];
  return [to === true ? `Lets ${set} ${verb} ${what}` : `Does not let ${set} ${verb} ${what}`];
}

function limitInWords(set: string, field: string, limit: unknown): string {
  if (limit === undefined) return `Removes the limit of ${set} on the field ${field}`;
  const { readable, editable } = objectIn(limit);
  if (readable === false) return `Hides the field ${field} from ${set}`;
  return editable === true ? `Lets ${set} edit the field ${field}` : `Makes the field ${field} read-only for ${set}`;
}
