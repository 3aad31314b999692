import { demand, type Requester } from '../caller';
import { assertLength, noteOf, remarking } from '../changes/notes';
import type { ChangeId } from '../events/change-events';
import type { Proposal } from '../gate/proposal';
import { assertChangeName } from '../input/names';
import { quote } from '../item-ref';
import { LIMITS } from '../limits';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';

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
): Proposal {
  demand(caller, 'draft');
  assertChangeName(id.change);
  assertLength('title', title, LIMITS.titleLength);
  assertLength('description', description);
  // A name is never used twice, so that it names one review for good.
  const taken = catalog.changeRequest(id);
  if (taken)
    throw new Refusal(
      'RESOURCE_CONFLICT',
      `The change ${quote(id.change)} exists, and is ${taken.status}. Use another name.`,
    );
  const definition = noteOf(catalog, { title, description });
  return remarking(id, { event: { event: 'ChangeOpened', ...id, hash: definition.hash }, definition });
}
