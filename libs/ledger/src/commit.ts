import {
  type Caller,
  type CatalogEvent,
  type CatalogFact,
  type Command,
  type ErasedBody,
  EVENT_NAMES,
  kindOf,
} from '@metaledger/catalog';
import { type Bodies, type Entry, type Envelope, NewerFormat } from '@metaledger/event-log';
import { Definition, type Origin, type TypeRegistry } from '@metaledger/model';

/** What a commit says, beyond the envelope that every stream has. */
export interface CommitContent {
  actor: string;
  credential?: Caller['credential'];
  requestId?: string;
  command: Command['kind'] | 'editChange' | 'deployCode';
  message?: string;
  force?: true;
  /** Set when an admin set aside the approvals that the policy requires. */
  override?: true;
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
    if (!EVENT_NAMES.has(event)) throw new NewerFormat(`the event ${JSON.stringify(event)} at seq ${header.seq}`);
  }
}

export function factOf(types: TypeRegistry, event: CatalogEvent, bodies: Bodies): CatalogFact {
  const type = kindOf(event).bodyType?.(event);
  const hash = 'hash' in event ? event.hash : undefined;
  if (type === undefined || hash === undefined) return { event };
  return {
    event,
    definition: definitionIn(bodies, types, { type, name: 'name' in event ? event.name : undefined, hash }),
  };
}

/** A body of a commit, or what stands in for it if it is erased. */
export function definitionIn(
  bodies: Bodies,
  types: TypeRegistry,
  { type, name, hash }: { type: string; name?: string; hash: string },
  origin?: Origin,
): Definition {
  const text = bodies.text(hash);
  if (text !== undefined) return Definition.fromLog(types.forStored(type), text, hash, origin);
  const entry: ErasedBody | undefined = bodies.erasureEntry(hash);
  return Definition.erased(types.forStored(type), hash, { name, extend: entry?.extend });
}
