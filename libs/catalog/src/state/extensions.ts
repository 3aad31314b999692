import { type Definition, type ItemRef, itemRef, sourceOf, unextend } from '@metaledger/model';
import type { Catalog } from './catalog';

/** The object that an extension adds to, in the extension's scope. Nothing for any other item. */
export function extendedBy(ref: ItemRef, definition: Definition | undefined): ItemRef | undefined {
  const name = definition?.type.extends?.(definition.body);
  return name === undefined || name.includes('/') ? undefined : itemRef('object', name, ref.organizationId);
}

/** The fields of a stored extension whose names something else has. */
export function shadowedFields(catalog: Catalog, ref: ItemRef): string[] {
  const extension = catalog.slot(ref)?.active;
  const target = extension?.wellFormed && !catalog.code.item(ref) ? extendedBy(ref, extension) : undefined;
  const object = target && catalog.served(target)?.definition;
  if (!object?.wellFormed) return [];
  return Object.keys(extension?.body.fields ?? {}).filter((field) => {
    const source = sourceOf(object.body, field);
    return (
      source?.origin !== 'runtime' || source.extension !== ref.name || source.organizationId !== ref.organizationId
    );
  });
}

/** What to store for an object that may be a read sent back: it must not absorb its extensions. */
export function withoutExtensions(
  catalog: Catalog,
  ref: ItemRef,
  sent: Definition,
  base: Definition | undefined,
): Definition {
  const stored = catalog.extensionsOf(ref);
  const body = stored.reduceRight((rest, { ref: extension, body: { fields = {}, options, validations, indexes } }) => {
    const shadowed = shadowedFields(catalog, extension);
    const added = Object.fromEntries(Object.entries(fields).filter(([name]) => !shadowed.includes(name)));
    return unextend(rest, base?.body ?? {}, {
      fields: added,
      options: extension.organizationId === ref.organizationId ? options : undefined,
      validations,
      indexes,
    });
  }, sent.body);
  return catalog.code.unextend(sent.withBody(body), base);
}
