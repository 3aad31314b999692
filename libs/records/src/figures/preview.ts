import { type Caller, Catalog, may } from '@metaledger/catalog';
import { quote, sameJson } from '@metaledger/json';
import { Definition, isComputed, isConcealed, itemRef, Refusal } from '@metaledger/model';
import { assertOffered } from '../api-methods';
import { homeOf, objectOf, Tables } from '../tables/tables';
import { liveNameOf } from './preview-tables';

/**
 * A change is not approved yet, so its objects may show nothing that the live ones do not offer. Only someone who could
 * look into a datasource anyway reads an external table or column that is new in the change.
 */
export function previewGuard(live: Tables, preview: Tables, caller: Caller): (definition: Definition) => void {
  const bindingOf = (tables: Tables, definition: Definition): unknown => {
    const { external, fields } = objectOf(definition);
    const stored = Object.entries(fields).flatMap(([name, field]) =>
      isComputed(field) ? [] : [[name, isConcealed(field)]],
    );
    return tables.isManaged(definition) ? null : [homeOf(definition), external ?? null, stored];
  };
  let hasChanged = false;
  return (definition) => {
    const { name } = objectOf(definition);
    const present = live.find(liveNameOf(name, preview.catalog, live.catalog));
    // A changed formula may lead to an object that has not changed.
    hasChanged ||= !sameJson(present?.body, definition.body);
    if (present && hasChanged) assertOffered(objectOf(present), 'list');
    if (
      sameJson(bindingOf(preview, definition), present ? bindingOf(live, present) : null) ||
      may(caller, 'change-datasources')
    )
      return;
    throw new Refusal(
      'FORBIDDEN',
      `The change binds ${quote(name)} to other external data. Only an admin can read that before the merge.`,
    );
  };
}

/** A member's sets speak of the live objects, and say nothing of what a change would make of those. */
export const unchangedIn =
  (preview: Catalog, { catalog, tenant }: Tables) =>
  (definition: Definition): void => {
    const ref = itemRef('object', objectOf(definition).name, tenant.organizationId);
    if (catalog.served(ref)?.definition.sameAs(preview.served(ref)?.definition)) return;
    throw new Refusal(
      'FORBIDDEN',
      `The change edits the object ${quote(ref.name)}, so only a caller who may read all its records can preview its figures.`,
    );
  };
