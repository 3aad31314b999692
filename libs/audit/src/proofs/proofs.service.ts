import { Injectable } from '@nestjs/common';
import { debounceTime, startWith, take } from 'rxjs';
import { type Caller, demand } from '@metaledger/catalog';
import { consistencyProof } from '@metaledger/event-log';
import { LiveCatalog, pastTheHead } from '@metaledger/ledger';
import { Refusal } from '@metaledger/model';
import type { Consistency } from '../audit.replies';
import { LogTree } from './log-tree';
import { SignedHeads } from './signed-heads';
import { SigningKey } from './signing-key';

const IDLE_MS = 1000;

/** Signed checkpoints of the catalog stream, and proofs against them. */
@Injectable()
export class ProofsService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly tree: LogTree,
    private readonly key: SigningKey,
    private readonly heads: SignedHeads,
  ) {}

  /** A log that has a key is likely to be asked for a proof, so its tree is built in the first quiet moment. */
  prepare(): void {
    if (!this.key.exists) return;
    this.live.entries
      .pipe(startWith(undefined), debounceTime(IDLE_MS), take(1))
      // The first request tries again, and reports what is wrong.
      .subscribe(() => void this.tree.current().catch(() => undefined));
  }

  close(): Promise<void> {
    return this.tree.close();
  }

  async verifierKey(caller: Caller): Promise<string> {
    demand(caller, 'audit-all');
    return `${(await this.key.signer()).verifierKey.text}\n`;
  }

  async checkpoint(caller: Caller): Promise<string> {
    return (await this.heads.current(caller)).signed();
  }

  /** A file that proves one commit's header to anyone who has the verifier key. */
  async proof(caller: Caller, seq: number): Promise<string> {
    return (await this.heads.current(caller)).proofOf(seq);
  }

  /** Shows that the checkpoint of size `to`, by default the head, extends the one of size `from`. */
  async consistency(caller: Caller, request: { from: number; to?: number }): Promise<Consistency> {
    const { tree, size } = await this.heads.current(caller);
    const { from, to = size } = request;
    if (Math.max(from, to) > size) throw pastTheHead(Math.max(from, to), size);
    if (!Number.isInteger(from) || !Number.isInteger(to) || from < 0 || from > to)
      throw new Refusal('INVALID_REQUEST', '"from" and "to" must be sizes of the log, and "from" not the larger.');
    return { proof: consistencyProof(tree, from, to).map((hash) => hash.toString('base64')) };
  }
}
