import { quote, without } from '@metaledger/json';
import {
  type Definition,
  type Field,
  isComputed,
  type ItemRef,
  type ObjectBody,
  type RawFinding,
  sourceOf,
} from '@metaledger/model';
import { ownViewpoint } from '../findings/viewpoint';
import { itemRename, type Rename, Renames, sourceKey } from '../identity/renames';
import type { Mention } from '../renames/mentions';
import { mentionsOf } from '../renames/rewrite';
import { followedBy } from '../renames/shadowed';
import type { Catalog } from '../state/catalog';
import { extendedBy, shadowedFields } from '../state/extensions';
import { isShadowedObject, schemaOf } from '../state/own-items';
import type { Slot } from '../state/slot';

/** An organization's objects and fields whose names code has taken, each as a rename to no name. */
const shadowedIn = (catalog: Catalog, organizationId: string): Rename[] =>
  schemaOf(catalog, organizationId).flatMap(({ ref, active }): Rename[] => {
    const object = extendedBy(ref, active);
    if (!object) return isShadowedObject(catalog, ref) ? [itemRename(ref, '')] : [];
    return shadowedFields(catalog, ref).map((from) => ({ ...object, part: 'field', from, to: '' }));
  });

/** In an organization's own item, such a name means what the organization had under it. */
function usesIn(catalog: Catalog, { ref, active }: Slot, shadowed: readonly Rename[]): Mention[] {
  const meant = active && !isShadowedObject(catalog, ref) ? followedBy(catalog, new Renames(shadowed), ref) : undefined;
  const mentions = active && meant ? mentionsOf(ownViewpoint(catalog, ref.organizationId), meant, active) : [];
  return mentions.filter(({ to, reference }) => to === '' && !reference.isGuess);
}

/** Diagnostics list each place where an organization's item would take code's object or field for its own. */
export function usesShadowed(catalog: Catalog, slot: Slot | undefined): RawFinding[] {
  if (!slot?.active || slot.ref.organizationId === undefined) return [];
  const shadowed = shadowedIn(catalog, slot.ref.organizationId);
  return (shadowed.length > 0 ? usesIn(catalog, slot, shadowed) : []).map(({ from, reference: { path } }) => ({
    rule: 'uses-shadowed',
    item: slot.ref,
    path,
    message: `It uses the organization's own ${quote(from)}, whose name the environment has taken, so this part of it is out of service.`,
    hint: `Rename the organization's ${quote(from)}, which rewrites this too.`,
  }));
}

/** An organization's view of an object, in which nothing of its own reads code's values in place of those that are shadowed. */
export function withoutShadowedUses(catalog: Catalog, organizationId: string, object: Definition): Definition {
  const resting = restingParts(catalog, organizationId).filter((part) => part.object.name === object.body.name);
  if (resting.length === 0) return object;
  const body = object.body as ObjectBody;
  const fields = new Map(Object.entries(body.fields));
  for (const { path, holder } of resting) {
    const [key, name = '', setting = ''] = path.split('.');
    const field =
      key === 'fields' && (sourceOf(body, name)?.organizationId !== undefined || holder.type === 'object')
        ? fields.get(name)
        : undefined;
    if (field && setting === 'reference') fields.delete(name);
    else if (field) fields.set(name, isComputed(field) ? { type: 'formula' } : (without(field, [setting]) as Field));
  }
  const rules = resting
    .filter(({ path }) => path.startsWith('validations.'))
    .map(
      ({ path, holder }) =>
        (catalog.slot(holder)?.active?.body as ObjectBody).validations?.[Number(path.split('.')[1])],
    );
  return object.withAdditions({
    ...body,
    fields: Object.fromEntries(fields),
    validations: body.validations?.filter((rule) => !rules.includes(rule)),
  });
}

/** What reads a formula that rests, rests too. */
function restingParts(
  catalog: Catalog,
  organizationId: string,
  silent = shadowedIn(catalog, organizationId),
): { object: ItemRef; holder: ItemRef; path: string }[] {
  if (silent.length === 0) return [];
  const resting = schemaOf(catalog, organizationId).flatMap((slot) => {
    const object = extendedBy(slot.ref, slot.active) ?? slot.ref;
    return usesIn(catalog, slot, silent).map(({ reference: { path } }) => ({ object, holder: slot.ref, path }));
  });
  const known = new Set(silent.map(sourceKey));
  const more = resting
    .flatMap(({ object, path }): Rename[] => {
      const from = /^fields\.(\w+)\.(expression|summaryOperations|reference)/.exec(path)?.[1];
      return from === undefined ? [] : [{ ...object, part: 'field', from, to: '' }];
    })
    .filter((rename) => !known.has(sourceKey(rename)));
  return more.length > 0 ? restingParts(catalog, organizationId, [...silent, ...more]) : resting;
}
