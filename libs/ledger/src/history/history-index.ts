import { Injectable } from '@nestjs/common';
import {
  bodyHashOf,
  type CatalogEvent,
  type ChangeEnding,
  type ChangeEvent,
  changeKey,
  changesActive,
  type CodeEvent,
  isEnding,
  isItemEvent,
  type ItemEvent,
  kindOf,
  type Stamp,
} from '@metaledger/catalog';
import { EMPTY, Erasures } from '@metaledger/event-log';
import { addTo } from '@metaledger/json';
import { EXTENSION, itemKey, refOf } from '@metaledger/model';
import type { CommitEntry } from '../commit';
import { type CommitFilter, CommitPostings } from './commit-postings';
import { CopyIndex } from './copy-index';
import { Format1Identities } from './format-1-identities';
import { type AppliedBody, ItemTrail } from './item-trail';
import { post } from './postings';
import { RenameIndex } from './rename-index';
import { countUpTo } from './sorted';

/** Why a commit may have changed items that its events do not name. */
interface SideEffectCause {
  /** The packages that it enabled or disabled. */
  switched?: string[];
  /** In a rolling deploy, the previous commit and the previous deployment may name different code. */
  deployment?: { code: string; replaced: string[] };
}

interface ChangeTrail {
  /** Its commits, less the one that ended it. */
  seqs: number[];
  /** While it is open, the bodies that applies have put in it. */
  applied?: Map<string, AppliedBody>;
  ending?: Stamp & { event: ChangeEnding };
}

/** Where in the log everything is. It is built from headers alone: bodies stay on disk until history asks. */
@Injectable()
export class HistoryIndex {
  readonly trails = new Map<string, ItemTrail>();
  readonly changeTrails = new Map<string, ChangeTrail>();
  readonly renames = new RenameIndex();
  readonly copies = new CopyIndex(this.trails);
  readonly erasures = new Erasures();
  /** The stored extensions of each organization, and of the environment. */
  readonly extensionTrails = new Map<string | undefined, ItemTrail[]>();
  /** The first commit that applied a bundle, directly or through a change request. */
  firstApply?: number;
  /** The commits with an event that is always replayed. */
  readonly alwaysReplayed: number[] = [];

  /** The events that are replayed from here, with those that stand in for an earlier format's. */
  readonly indexed: { event: CatalogEvent; seq: number }[] = [];
  readonly sideEffects = new Map<number, SideEffectCause>();
  /** The fingerprint that the head commit names. */
  headCode?: string;
  headHash = EMPTY.hash;
  /** The one that was deployed last. */
  deployedCode?: string;

  /** The key that secrets were last sealed again with. */
  resealedTo?: string;
  private headTs?: string;
  /** The renamed items of one commit take their last apply along at once, since they may swap names. */
  private readonly arrivals: [ItemTrail, ItemTrail['applied']][] = [];
  private readonly format1 = new Format1Identities();
  /** The commits that recorded each body or inventory of code, by its hash. An erased body is recorded anew if it returns. */
  private readonly codeRecords = new Map<string, number[]>();
  private readonly sideEffectCommits: number[] = [];
  private readonly times: number[] = [];
  private readonly sizes: number[] = [];
  /** A few digits of each commit's hash, which tell it from another log's. */
  private readonly prints: number[] = [];
  private readonly everInPackage = new Map<string, Set<ItemTrail>>();
  private readonly postings = new CommitPostings();

  get seq(): number {
    return this.times.length;
  }

  add({ header, record }: CommitEntry): void {
    this.headHash = record.hash;
    // The commits of one append have one time.
    this.times.push(header.ts === this.headTs ? this.headTime : Date.parse(header.ts));
    this.headTs = header.ts;
    this.sizes.push(record.header.length);
    this.prints.push(parseInt(record.hash.slice(-7), 16));
    this.postings.add(header);
    for (const event of header.events) this.addEvent(event, header);
    if (this.arrivals.length > 0) for (const [trail, applied] of this.arrivals.splice(0)) trail.applied = applied;
    for (const event of this.format1.eventsOf(header)) this.indexed.push({ event, seq: header.seq });
    for (const event of header.events)
      if (isItemEvent(event) && event.organizationId !== undefined) this.copies.add(event, header.seq);
    if (header.command === 'apply' || header.command === 'mergeChange') this.addApplied(header);
    this.headCode = header.code;
  }

  get headTime(): number {
    return this.times.at(-1) ?? 0;
  }

  /** Where a body or an inventory of code was last recorded, as of a commit. */
  codeRecordAt(hash: string, seq = this.seq): number | undefined {
    return this.codeRecords.get(hash)?.findLast((recorded) => recorded <= seq);
  }

  /** Whether the record of a body of code, as of a commit, is there and not erased. */
  holdsCode(hash: string, seq = this.seq): boolean {
    const recorded = this.codeRecordAt(hash, seq);
    return recorded !== undefined && this.erasures.erasedBy(recorded, hash) === undefined;
  }

  /** Names a commit in a way that no other log, and no lost part of this one, has: `first:seq:commit`. */
  stampOf(seq = this.seq): string {
    return [this.prints[0], seq, this.prints[seq - 1]].join(':');
  }

  timeOf(seq: number): number {
    return this.times[seq - 1] ?? 0;
  }

  headerBytes(seq: number): number {
    return this.sizes[seq - 1] ?? 0;
  }

  /** The last commit at or before a time, or 0. */
  seqAtTime(ms: number): number {
    return countUpTo(this.times, ms);
  }

  trailsEverIn(packageId: string): ItemTrail[] {
    return [...(this.everInPackage.get(packageId) ?? [])];
  }

  packagesSwitchedBetween(one: number, other: number): string[] {
    const span = { after: Math.min(one, other), before: Math.max(one, other) + 1, descending: false };
    return [...new Set([...this.findSideEffects(span)].flatMap((seq) => this.sideEffects.get(seq)?.switched ?? []))];
  }

  /** The commits that switched a package or deployed code. */
  findSideEffects(filter: CommitFilter): Generator<number> {
    return this.postings.find(filter, this.sideEffectCommits);
  }

  find(filter: CommitFilter): Generator<number> {
    return this.postings.find({ ...filter, before: Math.min(filter.before, this.seq + 1) });
  }

  private addEvent(event: CatalogEvent, header: CommitEntry['header']): void {
    const { seq } = header;
    const { replay } = kindOf(event);
    if (replay === 'latest') this.addItemEvent(event as ItemEvent, seq);
    else if (replay === 'open') this.addChangeEvent(event as ChangeEvent, header);
    else if (replay === 'indexed') this.indexed.push({ event, seq });
    else if (replay === 'always') post(this.alwaysReplayed, seq);
    if (replay !== 'latest') this.addToHistory(event, seq);
  }

  /** What only questions about the past need. */
  private addToHistory(event: CatalogEvent, seq: number): void {
    if (event.event === 'BodiesErased') this.erasures.add({ seq, bodies: event.bodies });
    if (event.event === 'SecretsResealed') this.resealedTo = event.keyId;
    if (event.event === 'CodeDeployed' || event.event === 'CodeItemRecorded') this.addCodeEvent(event, seq);
    if (event.event === 'PackageEnabled' || event.event === 'PackageDisabled')
      this.addSideEffect(seq, { switched: [...(this.sideEffects.get(seq)?.switched ?? []), event.packageId] });
  }

  private addChangeEvent(event: ChangeEvent, { seq, ts, actor }: CommitEntry['header']): void {
    const trail = this.changeTrails.get(changeKey(event)) ?? { seqs: [] };
    this.changeTrails.set(changeKey(event), trail);
    if (event.event === 'ChangeEdited' && event.command === 'apply')
      (trail.applied ??= new Map()).set(itemKey(event), { seq, hash: event.hash });
    if (event.event === 'ChangeEdited') this.copies.addBase(event, seq);
    if (event.event === 'ChangeClosed') trail.applied = undefined;
    if (isEnding(event)) trail.ending = { event, seq, ts, actor };
    else post(trail.seqs, seq);
  }

  private addApplied({ seq, events }: CommitEntry['header']): void {
    const ending = events.find((event): event is ChangeEnding => event.event === 'ChangeMerged');
    const change = ending && this.changeTrails.get(changeKey(ending));
    for (const event of events.filter(isItemEvent)) {
      const body = change ? change.applied?.get(itemKey(event)) : { seq, hash: bodyHashOf(event) };
      const trail = this.trails.get(itemKey(event));
      if (!body || !trail || event.follows) continue;
      trail.applied = { ...body, liveAt: seq };
      this.firstApply ??= seq;
    }
    if (change) change.applied = undefined;
  }

  private addCodeEvent(event: CodeEvent, seq: number): void {
    addTo(this.codeRecords, event.hash, seq);
    if (event.event === 'CodeItemRecorded') return;
    const replaced = [...new Set([this.headCode, this.deployedCode])].filter((code) => code !== undefined);
    this.addSideEffect(seq, { deployment: { code: event.hash, replaced } });
    this.deployedCode = event.hash;
  }

  private addSideEffect(seq: number, cause: SideEffectCause): void {
    this.sideEffects.set(seq, cause);
    post(this.sideEffectCommits, seq);
  }

  private addItemEvent(event: ItemEvent, seq: number): void {
    const key = itemKey(event);
    let trail = this.trails.get(key);
    if (!trail) {
      this.trails.set(key, (trail = new ItemTrail(refOf(event))));
      if (event.type === EXTENSION) addTo(this.extensionTrails, event.organizationId, trail);
    }
    trail.add(seq, event);
    const from =
      event.renamedFrom === undefined ? undefined : this.trails.get(itemKey({ ...event, name: event.renamedFrom }));
    this.renames.addItemEvent(event, seq, trail, from);
    if (from) this.arrivals.push([trail, from.applied]);
    if (event.packageId === undefined || !changesActive(event)) return;
    const members = this.everInPackage.get(event.packageId) ?? new Set<ItemTrail>();
    this.everInPackage.set(event.packageId, members.add(trail));
  }
}
