import {
  type CatalogFact,
  type CatalogState,
  changesActive,
  changesDraft,
  Code,
  decide,
  deploying,
  evolve,
  forkOf,
  isChangeEvent,
  isItemEvent,
  mayRename,
} from '@metaledger/catalog';
import { chain, type Head, LogUnavailable } from '@metaledger/event-log';
import { heap, Pacer, yieldTwice } from '@metaledger/platform';
import type { SecretLog } from '@metaledger/secrets';
import type { CommitContent, CommitEntry } from '../commit';
import { recordOfCode } from '../history/recorded-code';
import type { LiveCatalog } from '../live-catalog';
import { assertNoneHeld } from './held-credentials';
import type { Receipt, Submission } from './submission';

/** A commit of more events than this lets reads in between its steps. */
export const LARGE_COMMIT = 500;

/** Roughly the heap that JSON text takes once parsed, where an object or an array costs far more than its brackets. */
function weightOf(text: string): number {
  let weight = text.length;
  for (const bracket of '{[')
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) weight += 64;
  return weight;
}

export type Answer = { receipt: Receipt } | { error: unknown };

/** One try at a group of commands. Each is decided on top of the ones before it, and none of it is visible yet. */
export class CommandGroup {
  readonly commits: { entry: CommitEntry; facts: readonly CatalogFact[] }[] = [];
  private readonly catalog: CatalogState;
  private readonly ts: string;
  private readonly pacer = new Pacer();
  private head: Head;
  private evolved = 0;

  constructor(
    private readonly live: LiveCatalog,
    private readonly secrets: SecretLog,
    private readonly heldCredentials: readonly string[],
  ) {
    this.catalog = forkOf(live.catalog);
    this.head = live.stream.head;
    this.ts = live.stream.stamp();
  }

  /** Puts code definitions on record, unless the head commit already names them. */
  async deployCode(code: Code): Promise<void> {
    const { index } = this.live;
    const { headCode, deployedCode } = index;
    if (headCode === code.fingerprint) return;
    const { events, bodies } = recordOfCode(code, (hash) => index.holdsCode(hash));
    if (mayRename(this.catalog, code)) {
      const last = deployedCode === undefined ? new Code() : await this.live.history.codes.code(deployedCode);
      events.push(...deploying(this.catalog, last, code).events);
    }
    const content: CommitContent = { actor: 'system', command: 'deployCode', code: code.fingerprint, events };
    this.add(
      content,
      bodies,
      events.map((event) => ({ event })),
    );
  }

  async decide(submission: Submission): Promise<Answer> {
    try {
      const { history } = this.live;
      const command = typeof submission.command === 'function' ? await submission.command(history) : submission.command;
      this.seeEarlierCommits();
      const { caller, dryRun, force, override, into, requestId, message, secret } = submission;
      const copyBases = submission.mergesOrganizations ? await history.basesOf(this.catalog.slots()) : undefined;
      const decision = await this.secrets.asking((holds) => {
        const holdsSecret: typeof holds = (reference, names) =>
          reference === secret?.reference || holds(reference, names);
        const requester = { caller, dryRun, force, message, override, holdsSecret, copyBases };
        return this.pacer.run(decide(this.catalog, command, requester, into));
      });
      const { facts } = decision;
      assertNoneHeld(this.heldCredentials, facts, message);
      const kind = into ? 'editChange' : command.kind;
      if (dryRun || facts.length === 0)
        return { receipt: { command: kind, decision, ts: this.ts, seq: this.head.seq } };
      this.assertRoomFor(facts);
      if (facts.length > LARGE_COMMIT) await yieldTwice();
      if (secret) await secret.keep();
      const content: CommitContent = {
        actor: caller.name,
        credential: caller.credential,
        requestId,
        command: kind,
        message,
        force: force === true || undefined,
        override: (override && !into) || undefined,
        reverts: command.kind === 'revert' && !into ? command.seq : undefined,
        rollsBackTo: command.kind === 'rollbackPackage' && !into ? command.seq : undefined,
        code: this.catalog.code.fingerprint,
        events: facts.map(({ event }) => event),
      };
      const bodies = facts.flatMap(({ definition }) => definition?.text ?? []);
      const { header } = this.add(content, bodies, facts);
      return { receipt: { command: kind, decision, ts: this.ts, seq: header.seq, commitId: header.id } };
    } catch (error) {
      // A failing store fails the whole group, so that its commands do not each wait for a timeout in turn.
      if (error instanceof LogUnavailable) throw error;
      return { error };
    }
  }

  /** A commit that leaves the catalog no larger needs no room, so a full node can always be emptied. */
  private assertRoomFor(facts: readonly CatalogFact[]): void {
    let growth = 0;
    for (const { event, definition } of facts) {
      if (event.event === 'PackageInstalled' || event.event === 'PackageUpdated')
        growth += weightOf(JSON.stringify(event.manifest));
      if (isChangeEvent(event)) growth += weightOf(definition?.text ?? '');
      if (!isItemEvent(event)) continue;
      const slot = this.catalog.slot(event);
      const freed = [changesActive(event) && slot?.active, changesDraft(event) && slot?.draft?.definition];
      growth += weightOf(definition?.text ?? '');
      for (const old of freed) if (old) growth -= weightOf(old.text);
    }
    if (growth > 0) heap.forGrowth.assertRoom();
  }

  /** Done on need, so that the last command of a group, often the only one, is never applied twice. */
  private seeEarlierCommits(): void {
    for (const { entry, facts } of this.commits.slice(this.evolved)) {
      for (const fact of facts) evolve(this.catalog, fact, entry.header);
    }
    this.evolved = this.commits.length;
  }

  private add(content: CommitContent, bodies: readonly string[], facts: readonly CatalogFact[]): CommitEntry {
    const entry = chain(this.head, this.ts, content, bodies);
    this.commits.push({ entry, facts });
    this.head = entry.record;
    return entry;
  }
}
