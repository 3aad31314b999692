import type { Requester } from '../caller';
import { admitEdit } from '../changes/authorization';
import { recording } from '../changes/notes';
import type { ChangeId } from '../events/change-events';
import type { Proposal } from '../gate/proposal';
import type { ItemRef } from '../item-ref';
import type { Catalog } from '../state/catalog';

export interface DropFromChange {
  kind: 'dropFromChange';
  id: ChangeId;
  ref: ItemRef;
}

export function proposeDropFromChange(catalog: Catalog, { id, ref }: DropFromChange, { caller }: Requester): Proposal {
  admitEdit(catalog, id, ref, caller);
  return recording({ event: { event: 'ChangeItemDropped', ...id, ...ref } });
}
