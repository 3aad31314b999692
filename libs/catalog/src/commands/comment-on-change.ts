import { demand, type Requester } from '../caller';
import { assertLength, assertRoomFor, noteOf, remarking } from '../changes/notes';
import { requireOpen } from '../changes/preview';
import type { ChangeId } from '../events/change-events';
import type { Proposal } from '../gate/proposal';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';

export interface CommentOnChange {
  kind: 'commentOnChange';
  id: ChangeId;
  message: string;
}

export function proposeCommentOnChange(
  catalog: Catalog,
  { id, message }: CommentOnChange,
  { caller }: Requester,
): Proposal {
  demand(caller, 'draft');
  assertRoomFor('comments', requireOpen(catalog, id));
  if (message.trim() === '') throw new Refusal('INVALID_REQUEST', 'A comment needs a message.');
  assertLength('message', message);
  const definition = noteOf(catalog, { message });
  return remarking(id, { event: { event: 'ChangeCommented', ...id, hash: definition.hash }, definition });
}
