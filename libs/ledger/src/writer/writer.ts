import { setImmediate as nextTurn } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import type { Code } from '@metaledger/catalog';
import { AppendConflict, LogNeedsRepair, LogUnavailable } from '@metaledger/event-log';
import { OPTIONS, Overloaded, type ServiceOptions, yieldTwice } from '@metaledger/platform';
import { SecretLog } from '@metaledger/secrets';
import { LiveCatalog } from '../live-catalog';
import { type Answer, CommandGroup, LARGE_COMMIT } from './command-group';
import { heldCredentialsOf } from './held-credentials';
import { readsThePast, type Receipt, type Submission } from './submission';
import { WriterFairness } from './writer-fairness';

export const MOST_WAITING = 2000;
const GROUP_SIZE = 256;
const GATHERING_MS = 10;
const RACING_MS = 15_000;

interface Waiting {
  submission: Submission;
  resolve: (receipt: Receipt) => void;
  reject: (error: unknown) => void;
}

/** The one writer of a process. It decides the waiting commands in turn, appends them together, then applies and answers. */
@Injectable()
export class Writer {
  private readonly queue: Waiting[] = [];
  private readonly fairness: WriterFairness;
  private readonly heldCredentials: readonly string[];
  private running?: Promise<void>;
  private closed = false;

  constructor(
    private readonly live: LiveCatalog,
    private readonly secrets: SecretLog,
    @Inject(OPTIONS) options: ServiceOptions,
  ) {
    this.heldCredentials = heldCredentialsOf(options);
    this.fairness = new WriterFairness(live);
  }

  get waiting(): number {
    return this.queue.length;
  }

  submit(submission: Submission): Promise<Receipt> {
    if (this.closed) return Promise.reject(new LogUnavailable('This node is shutting down.'));
    if (this.queue.length >= MOST_WAITING)
      return Promise.reject(new Overloaded(`The limit of ${MOST_WAITING} waiting commands is reached.`));
    return new Promise((resolve, reject) => {
      this.queue.push({ submission, resolve, reject });
      this.running ??= this.run();
    });
  }

  /** Puts the code that `change` gives on record, and then runs it. No commit may name code before that. */
  deployCode(change: (code: Code) => Code = (code) => code): Promise<void> {
    return this.live.stream.exclusive(async () => {
      await this.commit([], change(this.live.catalog.code));
    });
  }

  /** Finishes the commands that are waiting, and takes no more. */
  async close(): Promise<void> {
    this.closed = true;
    await this.running;
  }

  private async run(): Promise<void> {
    while (this.queue.length > 0) {
      await (this.fairness.giveWay() ?? this.gather());
      await this.live.stream.exclusive(async () => {
        const group = this.takeGroup();
        try {
          const answers = await this.commit(group.map(({ submission }) => submission));
          answers.forEach((answer, at) =>
            'receipt' in answer ? group[at]?.resolve(answer.receipt) : group[at]?.reject(answer.error),
          );
        } catch (error) {
          this.fail(group, error);
        }
      });
    }
    this.running = undefined;
  }

  /** A sync of the disk costs as much as several commands, so a group waits for as long as each turn brings more. */
  private async gather(): Promise<void> {
    const deadline = performance.now() + GATHERING_MS;
    let seen: number;
    do {
      seen = this.queue.length;
      await nextTurn();
    } while (this.queue.length > seen && this.queue.length < GROUP_SIZE && performance.now() < deadline);
  }

  /** A command that reads the past must see all that came before it in the log, so it can only start a group. */
  private takeGroup(): Waiting[] {
    const barrier = this.queue.findIndex(
      ({ submission }, at) => at >= GROUP_SIZE || (at > 0 && readsThePast(submission)),
    );
    return this.queue.splice(0, barrier < 0 ? GROUP_SIZE : barrier);
  }

  private fail(group: readonly Waiting[], error: unknown): void {
    for (const { reject } of group) reject(error);
    if (!this.live.stream.outage) return;
    for (const { reject } of this.queue.splice(0))
      reject(
        error instanceof LogNeedsRepair ? error : new LogUnavailable('The log is unavailable. Nothing was written.'),
      );
  }

  private async commit(submissions: readonly Submission[], newCode?: Code): Promise<Answer[]> {
    const { stream } = this.live;
    const deadline = performance.now() + RACING_MS;
    // After an outage a read goes first: if it fails, the caller knows for certain that nothing was written.
    let caughtUp = stream.outage !== undefined;
    if (caughtUp) await stream.catchUp();
    for (;;) {
      const group = new CommandGroup(this.live, this.secrets, this.heldCredentials);
      if (newCode) await group.deployCode(newCode);
      const answers: Answer[] = [];
      for (const submission of submissions) answers.push(await group.decide(submission));

      // An append proves that the group was decided at the head. Without one, only a read can.
      const stands = group.commits.length > 0 ? await this.append(group) : caughtUp || !(await stream.catchUp());
      if (stands) {
        if (newCode && newCode !== this.live.catalog.code) this.live.replaceCode(newCode);
        return answers;
      }
      if (group.commits.length > 0) await stream.catchUp();
      caughtUp = true;
      if (performance.now() > deadline)
        throw new LogUnavailable('Other nodes kept appending first. Nothing was written.');
    }
  }

  /** False when another node appended first. */
  private async append({ commits }: CommandGroup): Promise<boolean> {
    const isLarge = commits.some(({ facts }) => facts.length > LARGE_COMMIT);
    if (isLarge) await yieldTwice();
    const started = performance.now();
    try {
      await this.live.stream.append(commits.map(({ entry }) => entry));
    } catch (error) {
      if (error instanceof AppendConflict) return false;
      throw error;
    }
    this.fairness.won(performance.now() - started);
    if (isLarge) await yieldTwice();
    for (const { entry, facts } of commits) this.live.apply(entry, facts);
    if (isLarge) await yieldTwice();
    return true;
  }
}
