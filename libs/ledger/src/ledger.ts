import type { Catalog, Code, TypeRegistry } from '@metaledger/catalog';
import type { EventLog, Head } from '@metaledger/event-log';
import { filter, firstValueFrom, type Observable, of, timeout } from 'rxjs';
import { Archive } from './archive';
import type { Commit } from './commit';
import type { HistoryIndex } from './history-index';
import { happenedBy } from './moment';
import { Past } from './past';
import { Replica } from './replica';
import { SideEffects } from './side-effects';
import type { Receipt, Submission } from './submission';
import { Writer } from './writer';

const MIN_SEQ_WAIT_MS = 2000;

export class NotCaughtUp extends Error {}

/** The running catalog: replayed at boot, written by one writer, and following what other nodes append. */
export class Ledger {
  readonly catalog: Catalog;
  readonly index: HistoryIndex;
  readonly archive: Archive;
  readonly past: Past;
  readonly sideEffects: SideEffects;
  /** Every commit that this node applies, its own and the others', in order. */
  readonly commits: Observable<Commit>;
  private readonly writer: Writer;

  private constructor(
    private readonly replica: Replica,
    readonly replayMs: number,
  ) {
    ({ catalog: this.catalog, index: this.index } = replica);
    this.archive = new Archive(replica.journal.log, this.index, { queued: true });
    this.past = new Past(this.index, this.archive, this.catalog);
    this.sideEffects = new SideEffects(this.index, this.past.codes);
    this.commits = replica.commits.asObservable();
    this.writer = new Writer(replica);
  }

  static async open(
    log: EventLog,
    types: TypeRegistry,
    code: Code,
    onFailure: (error: unknown) => void,
  ): Promise<Ledger> {
    const started = performance.now();
    const replica = new Replica(log, types, code);
    await replica.replay();
    const ledger = new Ledger(replica, performance.now() - started);
    await ledger.writer.deployCode();
    await replica.journal.follow(onFailure);
    return ledger;
  }

  /** The last commit that is applied. */
  get seq(): number {
    return this.index.seq;
  }

  get head(): Head {
    return { seq: this.seq, hash: this.index.headHash };
  }

  /** The last commit at or before a time, or 0. */
  seqAtTime(time: number): number {
    return happenedBy(this.index.headTime, time) ? this.seq : this.index.seqAtTime(time);
  }

  get status(): { outage?: Error; fatal?: Error; waiting: number; lagMs: number } {
    const { journal, lagMs } = this.replica;
    return { outage: journal.outage, fatal: journal.fatal, waiting: this.writer.waiting, lagMs };
  }

  submit(submission: Submission): Promise<Receipt> {
    return this.writer.submit(submission);
  }

  /** Brings this node to the head, or fails because the log cannot be reached. */
  sync(): Promise<void> {
    return this.replica.journal.sync();
  }

  /** Waits briefly for a commit that another node acknowledged. */
  async reach(seq: number): Promise<void> {
    if (this.seq < seq) await this.sync();
    if (this.seq >= seq) return;
    const reached = this.commits.pipe(
      filter((commit) => commit.seq >= seq),
      timeout({ first: MIN_SEQ_WAIT_MS, with: () => of(undefined) }),
    );
    await firstValueFrom(reached, { defaultValue: undefined });
    if (this.seq < seq)
      throw new NotCaughtUp(`This node has applied seq ${this.seq}, and seq ${seq} did not arrive in time.`);
  }

  /** The new code takes effect only once it is on record. */
  changeCode(change: (code: Code) => Code): Promise<void> {
    return this.writer.deployCode(change);
  }

  async close(): Promise<void> {
    await this.writer.close();
    await this.replica.journal.stop();
    this.replica.commits.complete();
  }
}
