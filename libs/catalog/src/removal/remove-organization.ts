import type { ItemRef } from '@metaledger/model';
import { demand, type Requester } from '../access/caller';
import type { ChangeEvent } from '../change-requests/change-events';
import { openChangeRequestsOf } from '../change-requests/change-requests';
import { factsKeeping } from '../change-requests/kept-renames';
import { endingOf } from '../change-requests/notes';
import type { ItemEdit } from '../edits/item-edit';
import type { Proposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import type { EventKinds, Fact } from '../state/event-kind';
import { draftPackageOf } from '../state/slot';

export interface RemoveOrganization {
  kind: 'removeOrganization';
  organizationId: string;
}

export interface OrganizationRemoved {
  event: 'OrganizationRemoved';
  organizationId: string;
}

/** The events beside it take the organization's things away. This one says why. */
export const REMOVAL_EVENTS: EventKinds<OrganizationRemoved> = { OrganizationRemoved: { replay: 'never' } };

/** Deletes an organization's items and drafts, closes its change requests, and takes its items out of the others. */
export function proposeRemoveOrganization(
  catalog: Catalog,
  { organizationId }: RemoveOrganization,
  { caller }: Requester,
): Proposal<OrganizationRemoved | ChangeEvent> {
  demand(caller, 'remove-organizations');
  const cause = { kind: 'deleted' } as const;
  const edits = catalog
    .slots()
    .filter(({ ref }) => ref.organizationId === organizationId)
    .flatMap((slot): ItemEdit[] => [
      ...(slot.draft
        ? [{ ref: slot.ref, event: 'DraftDiscarded', packageId: draftPackageOf(slot), cause } as const]
        : []),
      ...(slot.active ? [{ ref: slot.ref, event: 'ItemDeleted', packageId: slot.packageId, cause } as const] : []),
    ]);
  const isOwn = (ref: ItemRef): boolean => ref.organizationId === organizationId;
  const facts = openChangeRequestsOf(catalog).flatMap((request): Fact<ChangeEvent>[] =>
    request.id.changeOrganizationId === organizationId
      ? [endingOf(request, 'ChangeClosed')]
      : [
          ...factsKeeping(
            request,
            request.allRenames().filter((rename) => !isOwn(rename)),
          ),
          ...[...request.edits.values()]
            .filter(({ ref }) => isOwn(ref))
            .map(({ ref }): Fact<ChangeEvent> => ({ event: { event: 'ChangeItemDropped', ...request.id, ...ref } })),
        ],
  );
  return edits.length + facts.length === 0
    ? {}
    : { edits, facts: [{ event: { event: 'OrganizationRemoved', organizationId } }, ...facts] };
}
