import { quote } from '@metaledger/json';
import { assertChangeName, LIMITS, Refusal } from '@metaledger/model';
import { demand, type Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import type { ChangeEvent, ChangeId } from './change-events';
import { changeRequestOf } from './change-requests';
import { assertLength, noteOf, remarking } from './notes';

export interface OpenChange {
  kind: 'openChange';
  id: ChangeId;
  title?: string;
  description?: string;
}

export function proposeOpenChange(
  catalog: Catalog,
  { id, title, description }: OpenChange,
  { caller }: Requester,
): Proposal<ChangeEvent> {
  demand(caller, 'draft');
  assertChangeName(id.change);
  assertLength('title', title, LIMITS.titleLength);
  assertLength('description', description);
  // A name is never used twice, so that it names one review for good.
  const taken = changeRequestOf(catalog, id);
  if (taken)
    throw new Refusal(
      'RESOURCE_CONFLICT',
      `The change ${quote(id.change)} exists, and is ${taken.status}. Use another name.`,
    );
  const definition = noteOf(catalog, { title, description });
  return remarking(id, { event: { event: 'ChangeOpened', ...id, hash: definition.hash }, definition });
}
