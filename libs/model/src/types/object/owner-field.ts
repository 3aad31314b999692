import { type Field, fieldsWhere } from '../../fields/field';
import { isConcealed, isLookup } from '../../fields/field-paths';
import { valueKindOf } from '../../fields/field-values';
import type { ObjectBody } from '../../fields/object-shape';
import { OWNER, tenancyOf } from '../../fields/tenancy';
import type { Flaw } from '../../findings/finding';
import { refuseItem } from '../../findings/present';
import type { Refusal } from '../../findings/refusal';
import { type ItemRef, refOf } from '../../item-ref';
import type { PartRename } from '../../schema/parts';

/** Under another name or type, `organization_id` would start empty, and every row would lose its organization. */

const RULE = 'owner-field';
const SAYS = `"${OWNER}" says which organization a record belongs to`;
const RENAMED = { message: `${SAYS}, so it cannot be renamed.`, hint: 'Give it a label instead.' };

export function ownerField(object: ObjectBody): Flaw[] {
  const flaws: Omit<Flaw, 'rule'>[] = fieldsWhere(object.fields, ({ renamedFrom }) => renamedFrom === OWNER).map(
    ([name]) => ({ path: `fields.${name}.renamedFrom`, ...RENAMED }),
  );
  const field = object.fields[OWNER];
  if (field && !canHoldOwner(field, object)) {
    const hint = 'Make it text, or use another name. Only an object with an "external" block may have a number there.';
    flaws.push({ path: `fields.${OWNER}.type`, message: `${SAYS}, so it must be text.`, hint });
  }
  return flaws.map((flaw) => ({ rule: RULE, ...flaw, stopsDeployment: true }));
}

function canHoldOwner(field: Field, object: ObjectBody): boolean {
  const kind = valueKindOf(field);
  if (object.external) return !isConcealed(field) && (kind === 'text' || kind === 'number');
  if (kind !== 'text' || !isLookup(field)) return kind === 'text' && field.type === 'text';
  // A delete empties a lookup. The host's records are never deleted here, and no organization sees an unstated object's.
  return field.reference.startsWith('sys_') || tenancyOf(object) === 'unstated';
}

export function ownerRenamed(rename: ItemRef & Partial<PartRename>): Refusal | undefined {
  if (rename.part !== 'field' || rename.from !== OWNER) return undefined;
  return refuseItem('INVALID_METADATA', RULE, refOf(rename), RENAMED.message, RENAMED.hint);
}
