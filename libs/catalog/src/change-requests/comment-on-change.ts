import { Refusal } from '@metaledger/model';
import { demand, type Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import type { ChangeEvent, ChangeId } from './change-events';
import { requireOpen } from './change-requests';
import { assertLength, assertRoomFor, noteOf, remarking } from './notes';

export interface CommentOnChange {
  kind: 'commentOnChange';
  id: ChangeId;
  message: string;
}

export function proposeCommentOnChange(
  catalog: Catalog,
  { id, message }: CommentOnChange,
  { caller }: Requester,
): Proposal<ChangeEvent> {
  demand(caller, 'draft');
  assertRoomFor('comments', requireOpen(catalog, id));
  if (message.trim() === '') throw new Refusal('INVALID_REQUEST', 'A comment needs a message.');
  assertLength('message', message);
  const definition = noteOf(catalog, { message });
  return remarking(id, { event: { event: 'ChangeCommented', ...id, hash: definition.hash }, definition });
}
