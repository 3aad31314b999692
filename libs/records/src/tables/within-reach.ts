import { partAt, unreadable, valueAt, viewpoint } from '@metaledger/catalog';
import type { Catalog, Definition, ItemRef, ObjectBody } from '@metaledger/catalog';

/**
 * An object without those of an organization's fields and rules that would show it what it may not read. The gate
 * refuses them, but new code passes no gate, and may close an object that they name.
 */
export function withinReach(catalog: Catalog, ref: ItemRef, merged: Definition): Definition {
  const { organizationId } = ref;
  if (organizationId === undefined) return merged;
  const served = catalog.served(ref);
  const own = [...catalog.extensionsOf(ref), ...(served ? [{ ref: served.ref, definition: served.base }] : [])];
  const view = viewpoint(catalog, organizationId);
  const parts = own
    .filter((item) => item.ref.organizationId !== undefined)
    .flatMap(({ definition }) => unreadable(view, definition).map(({ path }) => partIn(definition, partAt(path))));
  if (parts.length === 0) return merged;
  const { fields, validations } = merged.body as ObjectBody;
  return merged.withAdditions({
    ...merged.body,
    fields: Object.fromEntries(Object.entries(fields).filter(([, field]) => !parts.includes(field))),
    validations: validations?.filter((rule) => !parts.includes(rule)),
  });
}

/** A merged object holds the very same values as its parts. */
function partIn({ body }: Definition, path: string): unknown {
  const [key, at] = path.split('.');
  return key === 'validations' ? (body as ObjectBody).validations?.[Number(at)] : valueAt(body, path);
}
