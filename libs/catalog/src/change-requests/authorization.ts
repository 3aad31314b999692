import { quote } from '@metaledger/json';
import { describeItem, itemKey, type ItemRef, Refusal } from '@metaledger/model';
import { authorize, authorizeChange, type Caller } from '../access/caller';
import { switching } from '../packages/switch-package';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import { type CaughtUp, caughtUp } from './catch-up';
import type { ChangeId } from './change-events';
import type { ChangeEdit } from './change-request-state';
import { type ChangeRequest, requireOpen } from './change-requests';
import { PACKAGE, stateIn } from './holdings';

/** An edit needs the roles of its live command. Unless it is to go `live`, an author stands in for a publisher. */
export function authorizeEdit(catalog: Catalog, { ref, base, own }: ChangeEdit, caller: Caller, live: boolean): void {
  if (ref.type !== PACKAGE) {
    authorizeChange(caller, ref, live, false);
    return;
  }
  authorize(caller, 'change-packages', !live);
  const enabled = stateIn(own)?.enabled ?? true;
  if (enabled !== (stateIn(base)?.enabled ?? true)) switching(catalog, ref.name, enabled, caller);
}

/** The same for all that a change request holds. */
export function authorizeAll(catalog: Catalog, request: ChangeRequest, caller: Caller, live: boolean): void {
  for (const edit of request.edits.values()) authorizeEdit(catalog, edit, caller, live);
  for (const rename of request.allRenames()) authorizeChange(caller, rename, live, false);
}

function requireEdit({ edits, id }: ChangeRequest, ref: ItemRef): ChangeEdit {
  const edit = ref.name.includes('/') ? undefined : edits.get(itemKey(ref));
  if (edit) return edit;
  throw new Refusal('RESOURCE_NOT_FOUND', `The change ${quote(id.change)} does not hold the ${describeItem(ref)}.`);
}

/** The role comes first, so that the answer does not tell what a change request holds. */
export function admitChange(catalog: Catalog, id: ChangeId, ref: ItemRef, caller: Caller): Steps<CaughtUp> {
  authorizeChange(caller, ref, false, false);
  return caughtUp(catalog, requireOpen(catalog, id));
}

export function admitEdit(catalog: Catalog, request: ChangeRequest, ref: ItemRef, caller: Caller): ChangeEdit {
  const edit = requireEdit(request, ref);
  authorizeEdit(catalog, edit, caller, false);
  return edit;
}
