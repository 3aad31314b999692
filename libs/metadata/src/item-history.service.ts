import { Injectable } from '@nestjs/common';
import { bodyHashOf, type Caller, changesActive, NameTrail, operationOf, type Permission } from '@metaledger/catalog';
import {
  CatalogHistory,
  type Commit,
  itemsOf,
  type ItemTrail,
  LiveCatalog,
  RefusalLog,
  type VersionRun,
} from '@metaledger/ledger';
import { bodyErased, describeItem, itemKey, itemRef, type ItemRef, Refusal } from '@metaledger/model';
import { boundedDiffer, type ItemName, messageIn, readableRef, type Scope, visibleTo } from '@metaledger/requests';
import type { Audit, History, VersionDiff } from './metadata.replies';

const MOST_EVENTS = 10_000;

type Request = ItemName & Scope;

@Injectable()
export class ItemHistoryService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly refusals: RefusalLog,
  ) {}

  async events(
    caller: Caller,
    request: Request & { sinceSeq?: number; limit?: number; descending?: boolean },
  ): Promise<History> {
    const { ref, lineage } = await this.historyOf(caller, 'history', request);
    const since = lineage.map((run) => ({
      ...run,
      first: Math.max(run.first, run.trail.versionAt(request.sinceSeq ?? 0) + 1),
    }));
    const runs = limited(since, Math.min(request.limit ?? MOST_EVENTS, MOST_EVENTS), request.descending);
    const { erasures } = this.live.index;
    const events = await this.history.versions(runs, (event, commit): History['events'][number] => ({
      seq: commit.seq,
      version: event.version,
      op: operationOf(event),
      state: changesActive(event) ? 'active' : 'draft',
      ref: { org: event.organizationId ?? null, type: event.type, name: event.name },
      hash: bodyHashOf(event) ?? null,
      parentHash: event.parentHash ?? null,
      erased: erasures.erasedBy(commit.seq, bodyHashOf(event) ?? '') === undefined ? undefined : true,
      renamedFrom: event.renamedFrom,
      renamed: event.renamedParts,
      actor: commit.actor,
      message: messageIn(commit, ref.organizationId),
      ts: commit.ts,
    }));
    return { events: request.descending ? events.reverse() : events };
  }

  /** By default, the last two versions. Version 0, a deletion and a discard count as an empty body. */
  async diff(caller: Caller, request: Request & { from?: number; to?: number }): Promise<VersionDiff> {
    const { ref, trail, lineage } = await this.historyOf(caller, 'history', request);
    const last = Math.max(trail?.length ?? 0, lineage.at(-1)?.last ?? 0);
    const toVersion = request.to ?? lineage.at(-1)?.last ?? 0;
    const runOf = (version: number): VersionRun | undefined => lineage.findLast(({ first }) => first <= version);
    // Versions may jump at a rename.
    const fromVersion = request.from ?? Math.max(0, Math.min(toVersion - 1, runOf(toVersion - 1)?.last ?? Infinity));
    if (!trail || Math.max(fromVersion, toVersion) > last) {
      throw new Refusal(
        'VERSION_NOT_FOUND',
        `The ${describeItem(ref)} has ${last > 0 ? `only the versions 1 to ${last}` : 'no stored versions'}.`,
      );
    }
    const [before, after] = await Promise.all(
      [fromVersion, toVersion].map((version) => this.history.bodyOf((runOf(version)?.trail ?? trail).ref, version)),
    );
    if (before?.isErased === true || after?.isErased === true)
      throw bodyErased(trail.ref, `in version ${after?.isErased ? toVersion : fromVersion}`);
    return { ...trail.ref, fromVersion, toVersion, ...boundedDiffer()(before, after) };
  }

  /** What was done to an item and what was refused, newest first. */
  async audit(caller: Caller, request: Request & { limit?: number }): Promise<Audit> {
    const { ref, trail, lineage } = await this.historyOf(caller, 'audit', request);
    const limit = Math.min(request.limit ?? 100, MOST_EVENTS);
    const allowed = await this.history.versions(limited(lineage, limit, true), (_, commit) => deedOf(commit));
    allowed.push(...(await this.erasuresOf([trail?.ref ?? ref, ...lineage.map((run) => run.trail.ref)])));
    const events: Audit['events'] = [...(await this.denials(caller, ref, limit)), ...allowed.reverse()];
    return {
      events: events.sort((left, right) => Date.parse(right.occurredAt) - Date.parse(left.occurredAt)).slice(0, limit),
    };
  }

  private async erasuresOf(refs: readonly ItemRef[]): Promise<Audit['events']> {
    const keys = new Set(refs.map(itemKey));
    const found = await this.history.reader.map(
      this.live.index.erasures.all.map(({ seq }) => seq),
      (commit) =>
        commit.events.some((event) => event.event === 'BodiesErased' && keys.has(itemKey(event)))
          ? [deedOf(commit)]
          : [],
    );
    return found.flat();
  }

  private async denials(caller: Caller, ref: ItemRef, limit: number): Promise<Audit['events']> {
    const visible = visibleTo(caller, ref.organizationId);
    const denials: Audit['events'] = [];
    const { catalog, index } = this.live;
    const trail = new NameTrail(catalog, ref);
    for await (const refusal of this.refusals.list({ names: trail.names.flatMap((name) => name ?? []) })) {
      const isOurs = (item: ItemRef): boolean =>
        item.organizationId === ref.organizationId && trail.covers(item, index.seqAtTime(Date.parse(refusal.ts)));
      if (!itemsOf(refusal).some(isOurs) || !visible(refusal)) continue;
      const { ts, actor, command, code } = refusal;
      if (denials.push({ occurredAt: ts, actor, operation: command, outcome: 'denied', code }) >= limit) break;
    }
    return denials;
  }

  /** An organization that never had an item of its own sees the history of the environment's. */
  private async historyOf(
    caller: Caller,
    permission: Permission,
    request: Request,
  ): Promise<{ ref: ItemRef; trail?: ItemTrail; lineage: VersionRun[] }> {
    const ref = readableRef(this.live.catalog, caller, permission, request);
    await this.live.sync();
    const [trail] = this.history.trailsOf([ref, itemRef(ref.type, ref.name)]);
    return { ref, trail, lineage: trail ? this.history.lineageOf(trail.ref) : [] };
  }
}

const deedOf = ({ ts, actor, command, seq }: Commit): Audit['events'][number] => ({
  occurredAt: ts,
  actor,
  operation: command,
  outcome: 'allowed',
  code: null,
  seq,
});

/** The oldest versions of some runs, or the newest. */
function limited(runs: readonly VersionRun[], limit: number, newest = false): VersionRun[] {
  let room = limit;
  const kept = (newest ? runs.toReversed() : runs).map(({ trail, first, last }) => {
    const count = Math.max(0, Math.min(room, last - first + 1));
    room -= count;
    return newest ? { trail, first: last - count + 1, last } : { trail, first, last: first + count - 1 };
  });
  return newest ? kept.reverse() : kept;
}
