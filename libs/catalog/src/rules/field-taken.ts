import { refusalFor } from '../gate/present';
import type { Change } from '../gate/proposal';
import { itemKey, quote } from '../item-ref';
import type { Refusal } from '../refusal';
import { partsIn } from '../renames/parts';
import type { Catalog } from '../state/catalog';
import { extendedBy } from '../state/extensions';
import { fieldOf } from '../types/object/field-paths';
import type { ObjectBody } from '../types/object/object-shape';

/** A stored extension only adds. A field that it has had all along may stay, even if the object has taken the name since. */
export function fieldTaken(
  before: Catalog,
  after: Catalog,
  { ref, definition, renaming }: Change,
): Refusal | undefined {
  const target = definition?.wellFormed ? extendedBy(ref, definition) : undefined;
  const base = target && after.served(target)?.base;
  if (!base) return undefined;
  const object = after.extend(target, base, (other) => itemKey(other.ref) !== itemKey(ref)).usable;
  const stored = before.slot(ref)?.active;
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
