import type { CatalogEvent } from '@metaledger/catalog';
import { assertExplained, Bodies, ChainBroken, checkedEntry, type Head, pagesOf } from '@metaledger/event-log';
import type { JsonObject } from '@metaledger/json';
import type { Manifest } from '@metaledger/model';
import { inSlices, Pacer } from '@metaledger/platform';
import type { Commit, CommitContent } from '../commit';
import { LiveCatalog } from '../live-catalog';

/** An event as a host's projection is given it. An event that has a `hash` has its `body`, unless that is `erased`. */
export type ProjectedEvent = CatalogEvent & { body?: JsonObject; erased?: true };

/** The `body` of a `CodeDeployed` event: all that code defines from then on. */
export interface DeployedCode extends JsonObject {
  items: { type: string; name: string; hash: string; packageId?: string; body?: JsonObject; erased?: true }[];
  packages: Manifest[];
}

export interface ProjectedCommit extends Omit<Commit, 'events'> {
  events: ProjectedEvent[];
}

/** A read model of the host's own. It is given every commit in order, one at a time. */
export interface HostProjection {
  /** Names it in the metrics and in the log. */
  readonly name: string;
  /** If it throws, it is given the same commit again. So it must apply all of a commit, or none of it. */
  apply(commit: ProjectedCommit): void | Promise<void>;
  /**
   * For one that keeps its own store: the last commit that it holds, or 0. With the `hash` too, a store that was filled
   * from another log is noticed. Without this method, a projection starts from the first commit at each boot.
   */
  position?(): Position | Promise<Position>;
  /** Empties it for a rebuild. */
  reset?(): void | Promise<void>;
}

export type Position = number | Head;

/** Commits with their bodies, straight from the store, so that a projection shares no object with the node. */
export async function* projectedCommits(live: LiveCatalog, from: number, to: number): AsyncGenerator<ProjectedCommit> {
  const { stream, index } = live;
  let next = from;
  for await (const page of pagesOf(stream.log, 'catalog', from, to, { payloads: true })) {
    for (const record of page) {
      if (record.seq !== next) throw lost(next);
      next++;
      const entry = checkedEntry<CommitContent>(record);
      const bodies = new Bodies(entry, index.erasures);
      if (bodies.tombstones.length > 0) await assertExplained(stream.log, 'catalog', bodies, index.erasures);
      const events: ProjectedEvent[] = entry.header.events.map((event) => index.copies.upcast({ event }).event);
      const pacer = events.length > 1 ? new Pacer() : undefined;
      for (const event of events) {
        if ('hash' in event && event.hash !== undefined) Object.assign(event, bodyIn(bodies.text(event.hash)));
        if (event.event === 'CodeDeployed' && event.body)
          await addCodeBodies(live, event.body as DeployedCode, record.seq);
        if (pacer?.isDue) await pacer.pause();
      }
      yield Object.assign(entry.header, { hash: record.hash, events });
    }
  }
  if (next <= to) throw lost(next);
}

const lost = (seq: number): ChainBroken => new ChainBroken(seq, 'the store no longer has that commit');

const bodyIn = (text: string | undefined): Pick<ProjectedEvent, 'body' | 'erased'> =>
  text === undefined ? { erased: true } : { body: JSON.parse(text) as JsonObject };

/** The log holds a body of code once, which may be long before the deployment that brings it back. */
async function addCodeBodies(live: LiveCatalog, { items }: DeployedCode, seq: number): Promise<void> {
  const definitions = await live.history.codes.definitions(items, seq);
  await inSlices(items.entries(), ([at, item]) => {
    Object.assign(item, bodyIn(definitions[at]?.isErased ? undefined : definitions[at]?.text));
  });
}
