import { Injectable } from '@nestjs/common';
import { type Caller, demand } from '@metaledger/catalog';
import type { FeedEvent } from '@metaledger/http';
import { sha256 } from '@metaledger/json';
import { CatalogHistory, LiveCatalog, pastTheHead, seqsAfter } from '@metaledger/ledger';
import { itemRef } from '@metaledger/model';
import { Pacer, WeakCache } from '@metaledger/platform';
import { hiddenTypes, type ItemName, JsonText, printLarge, type Scope, scopeOf } from '@metaledger/requests';
import { ServedMetadataProjection, shown } from '../served-metadata.projection';
import type { ServedDifference, ServedItem } from './served-difference';
import { ServedHistory } from './served-history';

/** Callers of one audience are served the same. */
interface Audience {
  organizationId?: string;
  hidden: string[];
}

/** What a copy holds: what its audience was served at a commit, under some code. */
interface Position {
  seq: number;
  code: string;
  id: string;
}

/** A copy that is further behind than this is given everything anew. */
const MOST_COMMITS_BEHIND = 1000;
const FEW_ITEMS = 20;

/** Tells readers of changes in what they are served. It shows nothing else of a commit. */
@Injectable()
export class ServedFeedService {
  private readonly printed = new WeakMap<ServedDifference, Map<string, Promise<JsonText>>>();
  private readonly snapshots = new WeakCache<string, ServedDifference>(64);

  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly past: ServedHistory,
    private readonly served: ServedMetadataProjection,
  ) {}

  /** An event with names for each commit that changes what the caller is served. */
  async names(
    caller: Caller,
    request: Scope & { after?: number },
    signal: AbortSignal,
  ): Promise<{ after: number; events: AsyncIterable<FeedEvent> }> {
    const audience = audienceOf(caller, request);
    const after = request.after ?? this.live.seq;
    if (after > this.live.seq) await this.live.sync();
    if (after > this.live.seq) throw pastTheHead(after, this.live.seq);
    return { after, events: this.eachCommit(audience, after, signal) };
  }

  /** Events that keep a copy current. Each leads to the present, so a reader is never shown a body of the past. */
  async bodies(
    caller: Caller,
    request: Scope & { lastId?: string },
    signal: AbortSignal,
  ): Promise<AsyncIterable<FeedEvent>> {
    const audience = audienceOf(caller, request);
    return this.toThePresent(audience, await this.recognise(audience, request.lastId), signal);
  }

  private async *eachCommit(audience: Audience, after: number, signal: AbortSignal): AsyncGenerator<FeedEvent> {
    const pacer = new Pacer();
    for await (const seqs of seqsAfter(this.live, this.history.reader, after, signal)) {
      for (const seq of seqs) {
        const difference = await this.past.differenceOver({ from: seq - 1, to: seq }, audience.organizationId, true);
        const head = { seq, ...(difference.isIncomplete && { incomplete: true }) };
        if (concerns(audience, difference)) yield { seq, text: await this.print(audience, difference, head, false) };
      }
      if (pacer.isDue) await pacer.pause();
    }
  }

  private async *toThePresent(
    audience: Audience,
    start: Position | undefined,
    signal: AbortSignal,
  ): AsyncGenerator<FeedEvent> {
    const commits = seqsAfter(this.live, this.history.reader, this.live.seq, signal);
    let held = start;
    try {
      do {
        const now = this.positionOf(audience, this.live.seq, this.live.index.headHash);
        const event = held?.id === now.id ? undefined : await this.step(audience, held, now);
        held = now;
        if (event) yield event;
      } while (!(await commits.next()).done);
    } finally {
      await commits.return(undefined);
    }
  }

  private async step(
    audience: Audience,
    held: Position | undefined,
    { seq, code, id }: Position,
  ): Promise<FeedEvent | undefined> {
    const lastErasure = this.live.index.erasures.all.at(-1)?.seq ?? 0;
    // What a body was cannot be told once it is erased.
    if (held?.code !== code || seq - held.seq > MOST_COMMITS_BEHIND || (lastErasure > held.seq && held.seq < seq - 1))
      return { seq, id, text: await this.print(audience, this.snapshot(audience), { seq, reset: true }, true) };
    const difference = await this.past.differenceOver({ from: held.seq, to: seq }, audience.organizationId, false);
    if (!concerns(audience, difference)) return undefined;
    return { seq, id, text: await this.print(audience, difference, { seq }, true) };
  }

  /** Nothing for an id of another log, other code or another audience. */
  private async recognise(audience: Audience, id: string | undefined): Promise<Position | undefined> {
    const seq = Number(/^(\d{1,15})\./.exec(id ?? '')?.[1] ?? 0);
    if (seq > this.live.seq) await this.live.sync();
    if (seq === 0 || seq > this.live.seq) return undefined;
    const hash = seq === this.live.seq ? this.live.index.headHash : (await this.history.reader.commit(seq)).hash;
    const position = this.positionOf(audience, seq, hash);
    return position.id === id ? position : undefined;
  }

  private positionOf({ organizationId, hidden }: Audience, seq: number, hash: string): Position {
    const code = this.live.catalog.code.fingerprint;
    return { seq, code, id: `${seq}.${sha256([hash, code, organizationId, ...hidden].join()).slice(-16)}` };
  }

  private snapshot({ organizationId }: Audience): ServedDifference {
    const { catalog } = this.live;
    const ofType = (type: string): ServedItem[] => {
      const listed = this.served.list(type, organizationId);
      const named = catalog.types.require(type).entries ? [...catalog.names(type, organizationId)] : [];
      const containers = named
        .flatMap((name) => this.served.find(itemRef(type, name, organizationId)) ?? [])
        .filter(({ definition }) => definition.entries);
      return [...listed, ...containers].map((served) => ({ type, name: served.ref.name, served }));
    };
    const key = [this.live.seq, catalog.revision, organizationId].join();
    return (
      this.snapshots.get(key) ??
      this.snapshots.set(key, { changed: catalog.types.all.flatMap(({ name }) => ofType(name)), removed: [] })
    );
  }

  private print(
    audience: Audience,
    difference: ServedDifference,
    head: { seq: number; reset?: true; incomplete?: boolean },
    withBodies: boolean,
  ): Promise<JsonText> {
    const texts = this.printed.get(difference) ?? new Map<string, Promise<JsonText>>();
    const key = [withBodies, ...audience.hidden].join();
    const parts = function* (): Generator<string> {
      yield `${JSON.stringify(head).slice(0, -1)},"changed":[`;
      for (const [at, item] of difference.changed.filter(shownTo(audience)).entries())
        yield `${at === 0 ? '' : ','}${withBodies ? withBody(item) : JSON.stringify(item, ['type', 'name'])}`;
      yield `],"removed":${JSON.stringify(difference.removed.filter(shownTo(audience)))}}`;
    };
    const text =
      texts.get(key) ??
      (difference.changed.length > FEW_ITEMS ? printLarge('feed', parts) : Promise.resolve(JsonText.of(parts())));
    this.printed.set(difference, texts.set(key, text));
    text.catch(() => texts.delete(key));
    return text;
  }
}

function audienceOf(caller: Caller, scope: Scope): Audience {
  demand(caller, 'read');
  return { organizationId: scopeOf(caller, scope), hidden: hiddenTypes(caller) };
}

const shownTo =
  ({ hidden }: Audience) =>
  ({ type }: ItemName): boolean =>
    !hidden.includes(type);

const concerns = (audience: Audience, { changed, removed }: ServedDifference): boolean =>
  changed.some(shownTo(audience)) || removed.some(shownTo(audience));

/** A list has a container's entries in its place. */
const withBody = ({ type, name, served }: ServedItem): string =>
  `${JSON.stringify({ type, name, listed: served.definition.entries && false }).slice(0, -1)},"item":${shown(served)}}`;
