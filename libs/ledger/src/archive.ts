import { setImmediate as nextTurn } from 'node:timers/promises';
import { Bodies, ChainBroken, type EventLog, unseal } from '@metaledger/event-log';
import { type Commit, type CommitContent, type CommitEntry, commitOf } from './commit';

export interface OpenCommit {
  commit: Commit;
  bodies: Bodies;
}

const BATCH = 200;
const LARGE_BYTES = 256 * 1024;
const KEEP_MS = 30_000;

/** Old commits, read from the store on demand. */
export class Archive {
  /** The last large commit that was read. Whoever browses one item of a bundle soon asks for another. */
  private large?: { opened: OpenCommit; expiry: NodeJS.Timeout };

  constructor(private readonly log: EventLog) {}

  async commits(seqs: readonly number[]): Promise<Commit[]> {
    const entries = await this.entries(
      seqs.filter((seq) => seq !== this.large?.opened.commit.seq).sort((left, right) => left - right),
      false,
    );
    const bySeq = new Map(entries.map((entry) => [entry.header.seq, commitOf(entry)]));
    const missing = seqs.filter((seq) => !bySeq.has(seq));
    for (const seq of missing) bySeq.set(seq, (await this.open(seq)).commit);
    return seqs.flatMap((seq) => bySeq.get(seq) ?? []);
  }

  async commit(seq: number): Promise<Commit> {
    const [commit] = await this.commits([seq]);
    if (!commit) throw missingCommit(seq);
    return commit;
  }

  async open(seq: number): Promise<OpenCommit> {
    for await (const opened of this.openAll([seq])) return opened;
    throw missingCommit(seq);
  }

  /** Commits with their bodies, in ascending order. Other requests run between batches. */
  async *openAll(seqs: readonly number[]): AsyncGenerator<OpenCommit> {
    const ascending = seqs.toSorted((left, right) => left - right);
    for (let at = 0; at < ascending.length; at += BATCH) {
      if (at > 0) await nextTurn();
      const batch = ascending.slice(at, at + BATCH);
      const kept = this.large?.opened;
      const entries = await this.entries(
        batch.filter((seq) => seq !== kept?.commit.seq),
        true,
      );
      const opened = entries.map((entry) => this.keepIfLarge(entry));
      if (kept && batch.includes(kept.commit.seq)) opened.push(kept);
      yield* opened.sort((left, right) => left.commit.seq - right.commit.seq);
    }
  }

  forget(): void {
    clearTimeout(this.large?.expiry);
    this.large = undefined;
  }

  private keepIfLarge(entry: CommitEntry): OpenCommit {
    const opened = { commit: commitOf(entry), bodies: new Bodies(entry) };
    if (entry.record.payload.length < LARGE_BYTES) return opened;
    this.forget();
    this.large = { opened, expiry: setTimeout(this.forget.bind(this), KEEP_MS).unref() };
    return opened;
  }

  private async entries(seqs: readonly number[], payloads: boolean): Promise<CommitEntry[]> {
    const records = seqs.length > 0 ? await this.log.readAt('catalog', seqs, { payloads }) : [];
    const absent = seqs.find((seq, at) => records[at]?.seq !== seq);
    if (absent !== undefined) throw missingCommit(absent);
    return records.map((record) => unseal<CommitContent>(record));
  }
}

const missingCommit = (seq: number): ChainBroken => new ChainBroken(seq, 'the store no longer has that commit');
