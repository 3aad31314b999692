import { Injectable } from '@nestjs/common';
import {
  type AnyEvent,
  authorize,
  boundTo,
  type Caller,
  changesActive,
  demand,
  isAboutPackage,
  isItemEvent,
  isPackageEvent,
  type ItemEvent,
  type PackageChange,
  requirePackage,
  type Revert,
  storedPackageOf,
} from '@metaledger/catalog';
import { seqOfId } from '@metaledger/event-log';
import { quote } from '@metaledger/json';
import { CatalogHistory, CommandBus, type Commit, LiveCatalog, receiptOf, take } from '@metaledger/ledger';
import { type ItemRef, refOf, Refusal } from '@metaledger/model';
import { assertListFits } from '@metaledger/platform';
import { isTrial, messageIn, type Scope, scopeOf, visibleTo, type WriteOptions } from '@metaledger/requests';
import type { PackageCommits, Reverted, RolledBack } from './packages.replies';
import type { PackageName } from './packages.service';

const MOST_COMMITS = 1000;

const activeChanges = ({ events }: Commit): ItemEvent[] => events.filter(isItemEvent).filter(changesActive);

const noSuchCommit = (which: string): Refusal => new Refusal('COMMIT_NOT_FOUND', `There is no commit ${which}.`);

/** Going back: a package's commits, the revert of one, and the rollback to one. */
@Injectable()
export class RevertsService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly bus: CommandBus,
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
    await this.live.sync();
    requirePackage(this.live.catalog, packageId);
    const seqs = this.seqsOf(packageId, { after: 0, before }, Math.min(limit, MOST_COMMITS));
    let listed = 0;
    const commits = await this.history.reader.map(seqs, (commit) => {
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
    return this.bus.attempt(
      caller,
      'revert',
      { ...request, commitSeq: 'seq' in request ? request.seq : undefined },
      async () => {
        authorize(caller, 'publish', isTrial(request));
        const receipt = await this.bus.submit(caller, request, async (history): Promise<Revert> => {
          const commit =
            'seq' in request
              ? await this.commitAt(history, request.seq)
              : await this.commitIn(history, request.packageId, request.commitId);
          const events = activeChanges(commit);
          this.assertWithinReach(caller, events, commit);
          const before = await history.itemsAt(commit.seq - 1, history.trailsOf(events));
          const items = before.map((item, at) => ({ ...item, version: events[at]?.version ?? 0 }));
          const visible = visibleTo(caller, boundTo(caller));
          const others = commit.events.filter((event: Partial<ItemRef> & AnyEvent) => visible(event));
          return {
            kind: 'revert',
            seq: commit.seq,
            items,
            packages: await packagesChangedBy(history, commit),
            events: others,
          };
        });
        const reverted = receipt.decision.effects
          .map(({ event }) => event)
          .filter(isItemEvent)
          .filter(changesActive)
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
    return this.bus.attempt(caller, 'rollbackPackage', request, async () => {
      authorize(caller, 'change-packages', isTrial(request));
      const organizationId = scopeOf(caller, request);
      let undone: string[] = [];
      const receipt = await this.bus.submit(caller, request, async (history) => {
        const { seq } = await this.commitIn(history, packageId, commitId);
        undone = await history.reader.map(
          this.seqsOf(packageId, { after: seq, before: Infinity }, MOST_COMMITS),
          ({ id }) => id,
        );
        const trails = this.live.index
          .trailsEverIn(packageId)
          .filter(({ ref }) => (organizationId ?? ref.organizationId) === ref.organizationId);
        return { kind: 'rollbackPackage', packageId, seq, items: await history.itemsAt(seq, trails) };
      });
      const revertedCommits = receipt.decision.effects.length > 0 ? undone : [];
      return { ...receiptOf(receipt, request), revertedCommits, commitId: receipt.commitId };
    });
  }

  /** To a caller who is bound to one organization, another's commit does not exist. */
  private assertWithinReach(caller: Caller, events: readonly ItemEvent[], commit: Commit): void {
    const organizationId = boundTo(caller);
    const isForeign = (event: ItemEvent): boolean => (event.organizationId ?? organizationId) !== organizationId;
    if (organizationId !== undefined && events.length > 0 && events.every(isForeign))
      throw noSuchCommit(`at seq ${commit.seq}`);
  }

  private describe(event: ItemEvent, seq: number): PackageCommits['commits'][number]['items'][number] {
    const existedBefore = event.parentHash !== undefined;
    const formerly = { ...event, name: event.renamedFrom ?? event.name };
    const prevVersion = existedBefore ? this.history.trailsOf([formerly])[0]?.activeVersionAt(seq - 1) : undefined;
    return { ...refOf(event), existedBefore, prevVersion: prevVersion ?? null };
  }

  private seqsOf(packageId: string, span: { after: number; before: number }, limit: number): number[] {
    return take(this.live.index.find({ ...span, packageId, activeOnly: true, descending: true }), limit);
  }

  private async commitAt({ reader }: CatalogHistory, seq: number): Promise<Commit> {
    if (!Number.isInteger(seq) || seq < 1 || seq > this.live.seq) throw noSuchCommit(`at seq ${seq}`);
    return reader.commit(seq);
  }

  private async commitIn({ reader }: CatalogHistory, packageId: string, id: string): Promise<Commit> {
    requirePackage(this.live.catalog, packageId);
    const seq = seqOfId(id) ?? 0;
    const commit = seq > 0 && seq <= this.live.seq ? await reader.commit(seq) : undefined;
    if (commit?.id === id && commit.events.some((event) => isAboutPackage(event, packageId))) return commit;
    throw noSuchCommit(`${quote(id)} in package ${quote(packageId)}`);
  }
}

async function packagesChangedBy(history: CatalogHistory, { seq, events }: Commit): Promise<PackageChange[]> {
  const ids = new Set(events.filter(isPackageEvent).map(({ packageId }) => packageId));
  if (ids.size === 0) return [];
  const [before, after] = [await history.catalogWith(seq - 1, []), await history.catalogWith(seq, [])];
  return [...ids].map((packageId) => ({
    packageId,
    before: storedPackageOf(before, packageId),
    after: storedPackageOf(after, packageId),
  }));
}
