import { nameAt, sha256, type Side } from '@metaledger/json';
import { type Definition, type Identities, itemKey, type ItemRef, refOf } from '@metaledger/model';
import { sourceKey } from '../identity/renames';
import type { Stamp } from '../state/slot';
import {
  type ChangeEnding,
  type ChangeEvent,
  type ChangeId,
  changeKey,
  isEnding,
  type KeptRename,
} from './change-events';

/** What is stored under a name: a body and its package, or nothing. */
export interface Holding {
  readonly definition?: Definition;
  readonly packageId?: string;
}

/** It settles the conflict at `path` for as long as the live value there is `live`. */
export interface Resolution {
  readonly path: string;
  readonly take: Side;
  readonly live?: unknown;
  readonly isOrder?: true;
}

export interface ChangeEdit {
  readonly ref: ItemRef;
  /** What the edit started from, and what it made of that. */
  readonly base: Holding;
  readonly own: Holding;
  readonly command?: string;
  readonly identities?: Identities;
  readonly copiedFrom?: string;
  /** The commit in whose names it is written. */
  readonly seq: number;
  readonly resolutions: readonly Resolution[];
}

export interface Comment extends Omit<Stamp, 'seq'> {
  readonly message?: string;
}

/** A named set of edits over the live catalog. Once it is merged or closed, only the log keeps its edits and remarks. */
export class ChangeRequestState {
  status: 'open' | 'merged' | 'closed' = 'open';
  about: { title?: string; description?: string } = {};
  authors: readonly string[] = [];
  approvals: readonly (Comment & { digest: string })[] = [];
  comments: readonly Comment[] = [];
  edits = new Map<string, ChangeEdit>();
  /** By the item's live name. They come before the edits, which are written in the new names. */
  renames = new Map<string, readonly (KeptRename & { seq: number })[]>();
  /** Rises with each edit, so that an approval lapses even if the edit is undone. */
  revision = 0;
  /** Set once an export has been applied into it. */
  exported?: true;
  updatedAt: string;
  ending?: ChangeEnding & Stamp;

  constructor(
    readonly id: ChangeId,
    readonly opened: Omit<Stamp, 'seq'>,
  ) {
    this.updatedAt = opened.ts;
  }

  copy(): ChangeRequestState {
    return Object.assign(new ChangeRequestState(this.id, this.opened), this, {
      edits: new Map(this.edits),
      renames: new Map(this.renames),
    });
  }

  allRenames(): KeptRename[] {
    return [...this.renames.values()].flat();
  }

  /** How many items it edits or renames. Their dependants are found at each review. */
  get itemCount(): number {
    const renamed = [...this.renames.values()].flatMap(([first, ...rest]) =>
      first ? itemKey({ ...first, name: [first, ...rest].find(({ part }) => !part)?.to ?? first.name }) : [],
    );
    return this.ending?.itemCount ?? this.edits.size + renamed.filter((key) => !this.edits.has(key)).length;
  }

  /** It covers the request's own edits, and nothing that is live. */
  digest(): string {
    const edits = [...this.edits].map(([key, { base, own, resolutions }]) =>
      JSON.stringify([key, base.definition?.hash, base.packageId, own.definition?.hash, own.packageId, resolutions]),
    );
    const renames = this.allRenames().map((rename) => `${sourceKey(rename)} ${rename.to}`);
    return sha256([changeKey(this.id), this.revision, ...edits.sort(), ...renames.sort()].join('\n'));
  }

  /** Those who approved it as it is now. */
  approvers(digest = this.digest()): string[] {
    return [...new Set(this.approvals.filter((approval) => approval.digest === digest).map(({ actor }) => actor))];
  }

  evolve(event: ChangeEvent, definition: Definition | undefined, { seq, ts, actor }: Stamp): void {
    this.updatedAt = ts;
    const remark = (): Comment => ({ ts, actor, message: nameAt(definition?.body, 'message') });
    if ('type' in event) {
      this.evolveEdit(event, definition, seq);
      if ('exported' in event) this.exported ??= event.exported;
      this.revision++;
      if (!this.authors.includes(actor)) this.authors = [...this.authors, actor];
    } else if (isEnding(event)) this.end({ ...event, seq, ts, actor });
    else if (event.event === 'ChangeApproved')
      this.approvals = [...this.approvals, { ...remark(), digest: event.digest }];
    else if (event.event === 'ChangeCommented') this.comments = [...this.comments, remark()];
    else this.about = definition?.body ?? {};
  }

  private evolveEdit(event: Extract<ChangeEvent, ItemRef>, definition: Definition | undefined, seq: number): void {
    const key = itemKey(event);
    const edit = this.edits.get(key) ?? { ref: refOf(event), base: {}, own: {}, resolutions: [], seq };
    switch (event.event) {
      case 'ChangeEditStarted':
        this.edits.set(key, { ...edit, base: { definition, packageId: event.packageId } });
        break;
      case 'ChangeEdited': {
        // The new body was written over a preview, which had the live values that were taken.
        const resolutions = edit.resolutions.filter(({ take }) => take === 'change');
        this.edits.set(key, {
          ...edit,
          own: { definition, packageId: event.packageId },
          command: event.command,
          identities:
            event.identities ??
            (event.reclaimed && { identity: event.reclaimed.table, field: event.reclaimed.columns }),
          copiedFrom: event.copiedFrom,
          seq,
          resolutions,
        });
        break;
      }
      case 'ChangeResolved': {
        const resolution = definition?.body as unknown as Resolution;
        const others = edit.resolutions.filter(({ path }) => path !== resolution.path);
        this.edits.set(key, { ...edit, resolutions: [...others, resolution] });
        break;
      }
      case 'ChangeRenamed':
        if (event.renames.length === 0) this.renames.delete(key);
        else
          this.renames.set(
            key,
            event.renames.map((rename) => ({ ...edit.ref, ...rename, seq })),
          );
        break;
      case 'ChangeItemDropped':
        this.edits.delete(key);
    }
  }

  private end(ending: ChangeEnding & Stamp): void {
    this.status = ending.event === 'ChangeMerged' ? 'merged' : 'closed';
    this.ending = ending;
    this.authors = ending.authors;
    this.revision = 0;
    this.exported = undefined;
    this.edits = new Map();
    this.renames = new Map();
    this.approvals = [];
    this.comments = [];
  }
}
