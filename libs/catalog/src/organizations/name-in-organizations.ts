import { quote } from '@metaledger/json';
import { EXTENSION, hasPart, type ItemRef, partsIn, refOf, type Refusal, refusalFor } from '@metaledger/model';
import { isLive, type ItemEdit } from '../edits/item-edit';
import type { Staged } from '../edits/trial';
import { identityOfItem, itemNames } from '../identity/identities';
import { itemRename, type Rename } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import { extendedBy } from '../state/extensions';
import { isShadowedObject, overridesOf } from '../state/own-items';
import { topics } from '../state/topics';

/** The organizations' objects and fields whose names some edits give to the environment, each as a rename to no name. */
export function namesTaken(before: Catalog, renamed: Catalog, after: Catalog, edits: readonly ItemEdit[]): Rename[] {
  const shared = edits.filter(
    (edit) => edit.definition?.type.isSchema && edit.ref.organizationId === undefined && isLive(edit),
  );
  const objects = new Map(
    shared.map(({ ref, definition }) => extendedBy(ref, definition) ?? ref).map((ref) => [ref.name, ref]),
  );
  return [...objects.values()].flatMap((object) => [
    ...ownObjects(before, after, object),
    ...ownFields(before, renamed, after, object),
  ]);
}

const ownObjects = (before: Catalog, after: Catalog, object: ItemRef): Rename[] =>
  before.served(object)
    ? []
    : overridesOf(after, object).flatMap((ref) =>
        isShadowedObject(after, ref) && before.slot(ref)?.active ? itemRename(ref, '') : [],
      );

function ownFields(before: Catalog, renamed: Catalog, after: Catalog, object: ItemRef): Rename[] {
  if (!after.hasSlots(EXTENSION)) return [];
  const earlier = itemNames(before, object).nameOf(identityOfItem(after, object));
  const had = earlier === undefined ? undefined : before.served({ ...object, name: earlier })?.definition.body;
  const added = [...partsIn(after.served(object)?.definition.body, 'field').keys()].filter(
    (field) => !hasPart(had, 'field', field),
  );
  if (added.length === 0) return [];
  return after.holders(topics.referringTo(object)).flatMap((ref) => {
    const { body } = after.slot(ref)?.active ?? {};
    if (ref.type !== EXTENSION || ref.organizationId === undefined || body?.extend !== object.name) return [];
    // An extension of an organization's own object goes with that.
    if (isShadowedObject(after, { ...object, organizationId: ref.organizationId })) return [];
    const taken = added.filter(
      (field) => hasPart(body, 'field', field) && hasPart(renamed.slot(ref)?.active?.body, 'field', field),
    );
    return taken.map((from): Rename => ({ ...ref, part: 'field', from, to: '' }));
  });
}

/** The environment cannot take a name that an organization uses, since that would hide the organization's values. */
export function nameInOrganizations({ before, renamed, after, effective, purpose }: Staged): Refusal | undefined {
  if (purpose.kind === 'edit') return undefined;
  const findings = namesTaken(before, renamed, after, effective).map((taken) => ({
    rule: 'name-in-organization',
    item: refOf(taken),
    path: taken.part ? `fields.${taken.from}` : '',
    message: `Organization ${quote(taken.organizationId ?? '')} has ${taken.part ? 'a field' : 'an object'} ${quote(taken.from)} of its own, which this would hide.`,
    hint: "Use another name, or send organizations=merge to rename the organization's, with its values and all that uses it.",
  }));
  return findings.length > 0 ? refusalFor('RESOURCE_CONFLICT', findings) : undefined;
}
