import { type Catalog, decide, evolve, type Fact } from '@metaledger/catalog';
import { type Head, LogUnavailable, seal } from '@metaledger/event-log';
import type { CommitContent, CommitEntry } from './commit';
import { breathe } from './pacer';
import { recordOfCode } from './recorded-code';
import type { Replica } from './replica';
import type { Receipt, Submission } from './submission';

/** A commit of more events than this lets reads in between its steps. */
export const LARGE_COMMIT = 500;

export type Answer = { receipt: Receipt } | { error: unknown };

/** One try at a group of commands. Each is decided on top of the ones before it, and none of it is visible yet. */
export class Round {
  readonly commits: { entry: CommitEntry; facts: readonly Fact[] }[] = [];
  private readonly catalog: Catalog;
  private readonly ts: string;
  private head: Head;
  private evolved = 0;

  constructor(private readonly replica: Replica) {
    this.catalog = replica.catalog.fork();
    this.head = replica.journal.head;
    this.ts = replica.journal.stamp();
  }

  /** Puts this node's code definitions on record, unless the head commit already names them. */
  deployCode(): void {
    const { code } = this.catalog;
    const { headCode, recordedCode } = this.replica.index;
    if (headCode === code.fingerprint) return;
    const { events, bodies } = recordOfCode(code, (hash) => recordedCode.has(hash));
    this.add({ actor: 'system', command: 'deployCode', code: code.fingerprint, events }, bodies, []);
  }

  async decide(submission: Submission): Promise<Answer> {
    try {
      const command = typeof submission.command === 'function' ? await submission.command() : submission.command;
      this.seeEarlierCommits();
      const steps = decide(this.catalog, command, submission);
      let step = steps.next();
      for (; !step.done; step = steps.next()) if (step.value > LARGE_COMMIT) await breathe();
      const decision = step.value;
      const { facts } = decision;
      if (submission.dryRun || facts.length === 0)
        return { receipt: { command: command.kind, decision, seq: this.head.seq } };
      if (facts.length > LARGE_COMMIT) await breathe();
      if (submission.beforeAppend) await submission.beforeAppend();
      const { caller, requestId, message } = submission;
      const content: CommitContent = {
        actor: caller.name,
        credential: caller.credential,
        requestId,
        command: command.kind,
        message,
        force: ('force' in command && command.force) || undefined,
        code: this.catalog.code.fingerprint,
        events: facts.map(({ event }) => event),
      };
      const { header } = this.add(
        content,
        facts.flatMap(({ definition }) => definition?.text ?? []),
        facts,
      );
      return { receipt: { command: command.kind, decision, seq: header.seq, commitId: header.id } };
    } catch (error) {
      // A failing store fails the whole group, so that its commands do not each wait for a timeout in turn.
      if (error instanceof LogUnavailable) throw error;
      return { error };
    }
  }

  /** Done on need, so that the last command of a group, often the only one, is never applied twice. */
  private seeEarlierCommits(): void {
    for (const { entry, facts } of this.commits.slice(this.evolved)) {
      for (const fact of facts) evolve(this.catalog, fact, entry.header);
    }
    this.evolved = this.commits.length;
  }

  private add(content: CommitContent, bodies: readonly string[], facts: readonly Fact[]): CommitEntry {
    const entry = seal(this.head, this.ts, content, bodies);
    this.commits.push({ entry, facts });
    this.head = entry.record;
    return entry;
  }
}
