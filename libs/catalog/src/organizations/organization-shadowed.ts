import { quote } from '@metaledger/json';
import type { RawFinding } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { shadowedFields } from '../state/extensions';
import { isShadowedObject } from '../state/own-items';
import type { Slot } from '../state/slot';

/** The environment wins a name from an organization's object or field, and an object from its extension. Diagnostics say so. */
export function organizationShadowed(catalog: Catalog, slot: Slot | undefined): RawFinding[] {
  if (!slot) return [];
  const { ref: item } = slot;
  const about = { rule: 'organization-shadowed', severity: 'warning', item } as const;
  const hint = (body: object): string =>
    `Its values are kept. It comes back under another name: POST /meta/${item.type}/${item.name}/rename with ${JSON.stringify(body)}.`;
  if (isShadowedObject(catalog, item)) {
    const message = "The environment has taken this name, so the organization's object is shadowed, and not served.";
    return [{ ...about, path: '', message, hint: hint({ to: `our_${item.name}` }) }];
  }
  return shadowedFields(catalog, item).map((field) => ({
    ...about,
    path: `fields.${field}`,
    message: `The object now has a field ${quote(field)} from elsewhere, so this one is shadowed, and not served.`,
    ...(item.organizationId === undefined
      ? { rule: 'stored-shadowed', hint: 'That field shows its values. Remove this one.' }
      : { hint: hint({ field, to: `our_${field}` }) }),
  }));
}
