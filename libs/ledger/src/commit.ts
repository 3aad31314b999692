import { bodyHashOf, Definition, isItemEvent, isKnownEvent } from '@metaledger/catalog';
import type { Caller, CatalogEvent, Command, Fact, TypeRegistry } from '@metaledger/catalog';
import { type Bodies, type Entry, type Envelope, NewerFormat } from '@metaledger/event-log';

/** What a commit says, beyond the envelope that every stream has. */
export interface CommitContent {
  actor: string;
  credential?: Caller['credential'];
  requestId?: string;
  command: Command['kind'] | 'deployCode';
  message?: string;
  force?: true;
  /** The commit that a revert undoes, and the one that a package is rolled back to. */
  reverts?: number;
  rollsBackTo?: number;
  /** The fingerprint of the code definitions that the node ran. */
  code: string;
  events: CatalogEvent[];
}

export type CommitEntry = Entry<CommitContent>;

/** A commit as readers see it: its header and its hash. */
export type Commit = Envelope & CommitContent & { hash: string };

export const commitOf = ({ header, record }: CommitEntry): Commit => ({ ...header, hash: record.hash });

/** A node that skipped an event of a later version would serve a wrong catalog. */
export function assertUnderstood({ header }: CommitEntry): void {
  for (const { event } of header.events) {
    if (!isKnownEvent(event)) throw new NewerFormat(`the event ${JSON.stringify(event)} at seq ${header.seq}`);
  }
}

export function factOf(types: TypeRegistry, event: CatalogEvent, bodies: Bodies): Fact {
  if (!isItemEvent(event)) return { event };
  const hash = bodyHashOf(event);
  if (hash === undefined) return { event };
  return { event, definition: Definition.fromLog(types.forStored(event.type), bodies.text(hash), hash) };
}
