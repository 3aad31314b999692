import {
  type Caller,
  type CatalogEvent,
  type Command,
  Definition,
  type Fact,
  isItemEvent,
  type TypeRegistry,
} from '@metaledger/catalog';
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

const KNOWN_EVENTS = new Set<string>(
  Object.keys({
    ItemSaved: 0,
    ItemPublished: 0,
    ItemRestored: 0,
    ItemDeleted: 0,
    DraftSaved: 0,
    DraftDiscarded: 0,
    PackageInstalled: 0,
    PackageUpdated: 0,
    PackageEnabled: 0,
    PackageDisabled: 0,
    PackageDeleted: 0,
    CodeDeployed: 0,
    CodeItemRecorded: 0,
  } satisfies Record<CatalogEvent['event'], 0>),
);

/** Skipping an event that a later version wrote would serve a catalog that never was. */
export function assertUnderstood({ header }: CommitEntry): void {
  for (const { event } of header.events) {
    if (!KNOWN_EVENTS.has(event)) throw new NewerFormat(`the event ${JSON.stringify(event)} at seq ${header.seq}`);
  }
}

export function factOf(types: TypeRegistry, event: CatalogEvent, bodies: Bodies): Fact {
  if (!isItemEvent(event) || !('hash' in event)) return { event };
  return { event, definition: Definition.fromLog(types.forStored(event.type), bodies.text(event.hash), event.hash) };
}
