import {
  type Caller,
  changesActive,
  demand,
  demandOrRehearse,
  isAboutPackage,
  isItemEvent,
  type ItemEvent,
  quote,
  refOf,
  Refusal,
  requirePackage,
  type Revert,
} from '@metaledger/catalog';
import { seqOfId } from '@metaledger/event-log';
import { type Commit, type Ledger, type Past, take } from '@metaledger/ledger';
import { messageIn, scopeOf, visibleTo } from '../access';
import { type Dispatcher, receiptOf } from '../dispatcher';
import { assertListFits } from '../heap';
import type { PackageCommits, Reverted, RolledBack } from '../replies';
import type { Scope, WriteOptions } from '../requests';
import type { PackageName } from './packages';

const MOST_COMMITS = 1000;

const activeChanges = ({ events }: Commit): ItemEvent[] => events.filter(isItemEvent).filter(changesActive);

const noSuchCommit = (which: string): Refusal => new Refusal('COMMIT_NOT_FOUND', `There is no commit ${which}.`);

/** Going back: a package's commits, the revert of one, and the rollback to one. */
export class Reverts {
  constructor(
    private readonly ledger: Ledger,
    private readonly dispatcher: Dispatcher,
  ) {}

  /** The commits that changed a package's active items, newest first. */
  async commits(
    caller: Caller,
    request: PackageName & Scope & { limit?: number; before?: number },
  ): Promise<PackageCommits> {
    demand(caller, 'history');
    const { packageId, limit = MOST_COMMITS, before = Infinity } = request;
    const organizationId = scopeOf(caller, request);
    const visible = visibleTo(caller, organizationId);
    await this.ledger.sync();
    requirePackage(this.ledger.catalog, packageId);
    const seqs = this.seqsOf(packageId, { after: 0, before }, Math.min(limit, MOST_COMMITS));
    let listed = 0;
    const commits = await this.ledger.archive.map(seqs, (commit) => {
      const events = activeChanges(commit).filter((event) => isAboutPackage(event, packageId) && visible(event));
      // Unlike the log, this list has no way to say that it ended early.
      assertListFits((listed += events.length));
      const items = events.map((event) => this.describe(event, commit.seq));
      const { id, seq, command: operation, actor, ts: createdAt } = commit;
      const message = messageIn(commit, organizationId);
      return items.length > 0
        ? [{ id, seq, operation, actor, message, createdAt, itemCount: items.length, items }]
        : [];
    });
    return { commits: commits.flat() };
  }

  /** Names the commit by its `seq`, or by its package and id. */
  revert(
    caller: Caller,
    request: WriteOptions & ({ seq: number } | (PackageName & { commitId: string })),
  ): Promise<Reverted> {
    return this.dispatcher.attempt(
      caller,
      'revert',
      { ...request, commitSeq: 'seq' in request ? request.seq : undefined },
      async () => {
        demandOrRehearse(caller, 'publish', request.dryRun ?? false);
        const receipt = await this.dispatcher.submit(caller, request, async (past): Promise<Revert> => {
          const commit =
            'seq' in request
              ? await this.commitAt(past, request.seq)
              : await this.commitIn(past, request.packageId, request.commitId);
          const events = activeChanges(commit);
          this.assertWithinReach(caller, events, commit);
          const before = await past.itemsAt(commit.seq - 1, past.trailsOf(events));
          const items = before.map((item, at) => ({ ...item, version: events[at]?.version ?? 0 }));
          return { kind: 'revert', seq: commit.seq, items };
        });
        const reverted = receipt.decision.facts
          .map(({ event }) => event)
          .filter(isItemEvent)
          .map((event) => ({
            ...refOf(event),
            action: event.event === 'ItemDeleted' ? ('removed' as const) : ('restored' as const),
          }));
        return {
          ...receiptOf(receipt, request),
          revertedCount: reverted.length,
          reverted,
          revertCommitId: receipt.commitId,
        };
      },
    );
  }

  rollback(caller: Caller, request: WriteOptions & PackageName & { commitId: string }): Promise<RolledBack> {
    const { packageId, commitId } = request;
    return this.dispatcher.attempt(caller, 'rollbackPackage', request, async () => {
      demandOrRehearse(caller, 'change-packages', request.dryRun ?? false);
      const organizationId = scopeOf(caller, request);
      let undone: string[] = [];
      const receipt = await this.dispatcher.submit(caller, request, async (past) => {
        const { seq } = await this.commitIn(past, packageId, commitId);
        undone = await past.archive.map(
          this.seqsOf(packageId, { after: seq, before: Infinity }, MOST_COMMITS),
          ({ id }) => id,
        );
        const trails = this.ledger.index
          .trailsEverIn(packageId)
          .filter(({ ref }) => (organizationId ?? ref.organizationId) === ref.organizationId);
        return { kind: 'rollbackPackage', packageId, seq, items: await past.itemsAt(seq, trails) };
      });
      const revertedCommits = receipt.decision.facts.length > 0 ? undone : [];
      return { ...receiptOf(receipt, request), revertedCommits, commitId: receipt.commitId };
    });
  }

  /** To a caller who is bound to one organization, another's commit does not exist. */
  private assertWithinReach({ organizationId }: Caller, events: readonly ItemEvent[], commit: Commit): void {
    const isForeign = (event: ItemEvent): boolean => (event.organizationId ?? organizationId) !== organizationId;
    if (organizationId !== undefined && events.length > 0 && events.every(isForeign))
      throw noSuchCommit(`at seq ${commit.seq}`);
  }

  private describe(event: ItemEvent, seq: number): PackageCommits['commits'][number]['items'][number] {
    const existedBefore = event.parentHash !== undefined;
    const prevVersion = existedBefore ? this.ledger.past.trailsOf([event])[0]?.activeVersionAt(seq - 1) : undefined;
    return { ...refOf(event), existedBefore, prevVersion: prevVersion ?? null };
  }

  private seqsOf(packageId: string, span: { after: number; before: number }, limit: number): number[] {
    return take(this.ledger.index.find({ ...span, packageId, activeOnly: true, descending: true }), limit);
  }

  private async commitAt({ archive }: Past, seq: number): Promise<Commit> {
    if (!Number.isInteger(seq) || seq < 1 || seq > this.ledger.seq) throw noSuchCommit(`at seq ${seq}`);
    return archive.commit(seq);
  }

  private async commitIn({ archive }: Past, packageId: string, id: string): Promise<Commit> {
    requirePackage(this.ledger.catalog, packageId);
    const seq = seqOfId(id) ?? 0;
    const commit = seq > 0 && seq <= this.ledger.seq ? await archive.commit(seq) : undefined;
    if (commit?.id === id && commit.events.some((event) => isAboutPackage(event, packageId))) return commit;
    throw noSuchCommit(`${quote(id)} in package ${quote(packageId)}`);
  }
}
