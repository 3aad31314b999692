import { own } from '@metaledger/json';
import { type ItemRef, itemRef, type RawFinding, refOf } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import { isItemEvent } from '../edits/item-events';
import { isCarriedDraft } from '../edits/item-operations';
import type { PastItem } from '../items/restoration';
import type { AnyEvent } from '../state/event-kind';
import type { PackageChange } from './changed-since';

/** For each event that no revert undoes: what stays, and what to do about it. */
const STAYING: Readonly<Record<string, readonly [message: string, hint: string]>> = {
  DraftSaved: ['The draft stays.', 'Discard it.'],
  DraftDiscarded: ['The draft stays discarded.', "Its body is in the item's history."],
  PolicySet: ['The policy stays as it is.', 'Set it again.'],
  BodiesErased: ['An erasure cannot be undone.', 'Save the body again if you have it.'],
  SecretsResealed: ['Secrets stay under the new key.', 'Reseal them with the other key.'],
  CodeDeployed: ['A deployment cannot be reverted.', 'Deploy the earlier code.'],
  KeysAssigned: ['The database stays adopted.', 'Nothing in it was moved or deleted.'],
  OrganizationRemoved: [
    "The organization's records, tokens and drafts do not come back.",
    'Restore them from a backup.',
  ],
};

/** A revert says what it leaves of its commit. */
export function notReverted(
  events: readonly AnyEvent[],
  items: readonly PastItem[],
  edits: readonly ItemEdit[],
  packages: readonly PackageChange[],
): RawFinding[] {
  const finding = (item: ItemRef, message: string, hint: string, path = ''): RawFinding => ({
    rule: 'not-reverted',
    severity: 'warning',
    item,
    path,
    message,
    hint,
  });
  const secrets = items.filter(({ definition: old }, at) => {
    const restored = edits[at]?.definition;
    return old && restored && old.type.secretOf?.(old.body) !== old.type.secretOf?.(restored.body);
  });
  return [
    ...secrets.map(({ ref }) =>
      finding(
        ref,
        'The datasource keeps its present secret.',
        'Send the earlier secret again.',
        'external.credentialsRef',
      ),
    ),
    ...packages
      .filter(({ before }) => !before)
      .map(({ packageId }) =>
        finding(itemRef('package', packageId), 'The package stays installed.', 'Delete it if it is not needed.'),
      ),
    ...events.flatMap((event) => {
      const staying = isCarriedDraft(event) ? undefined : own(STAYING, event.event);
      return staying ? finding(isItemEvent(event) ? refOf(event) : itemRef('commit', event.event), ...staying) : [];
    }),
  ];
}
