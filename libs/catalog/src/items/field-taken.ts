import { quote } from '@metaledger/json';
import { fieldOf, itemKey, type ObjectBody, partsIn, type Refusal, refusalFor } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import type { Staged } from '../edits/trial';
import { extendedBy } from '../state/extensions';

/** A stored extension only adds. A field that it has had all along may stay, even if the object has taken the name since. */
export function fieldTaken({ ref, definition, renaming }: ItemEdit, { renamed, after }: Staged): Refusal | undefined {
  const target = definition?.wellFormed ? extendedBy(ref, definition) : undefined;
  const base = target && after.served(target)?.base;
  if (!base) return undefined;
  const object = after.extend(target, base, (other) => itemKey(other.ref) !== itemKey(ref)).usable;
  const stored = renamed.slot(ref)?.active;
  const held = partsIn(
    renaming?.isAll === true || stored?.body.extend === target.name ? stored?.body : undefined,
    'field',
  );
  const findings = [...partsIn(definition?.body, 'field').keys()]
    .filter((name) => object && !held.has(name) && fieldOf(object as ObjectBody, name))
    .map((name) => ({
      rule: 'field-taken',
      item: ref,
      path: `fields.${name}`,
      message: `Object ${quote(target.name)} has a field ${quote(name)} already, and an extension cannot replace it.`,
      hint: 'Use another name.',
    }));
  return findings.length > 0 ? refusalFor('RESOURCE_CONFLICT', findings) : undefined;
}
