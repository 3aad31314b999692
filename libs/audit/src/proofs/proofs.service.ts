import { Injectable } from '@nestjs/common';
import { debounceTime, startWith, take } from 'rxjs';
import { type Caller, demand } from '@metaledger/catalog';
import {
  ChainBroken,
  consistencyProof,
  inclusionProof,
  leafHash,
  type MerkleTree,
  proofFile,
} from '@metaledger/event-log';
import { LiveCatalog, pastTheHead } from '@metaledger/ledger';
import { Refusal } from '@metaledger/model';
import type { Consistency } from '../audit.replies';
import { LogTree } from './log-tree';
import { SigningKey } from './signing-key';

const IDLE_MS = 1000;

/** Signed checkpoints of the catalog stream, and proofs against them. */
@Injectable()
export class ProofsService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly tree: LogTree,
    private readonly key: SigningKey,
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
    return (await this.atHead(caller)).signed();
  }

  /** A file that proves one commit's header to anyone who has the verifier key. */
  async proof(caller: Caller, seq: number): Promise<string> {
    const { tree, size, signed } = await this.atHead(caller);
    if (!Number.isInteger(seq) || seq < 1 || seq > size)
      throw new Refusal('COMMIT_NOT_FOUND', `There is no commit at seq ${seq}.`);
    const [record] = await this.live.stream.log.read('catalog', seq, 1, { payloads: false });
    if (!record || !leafHash(record.header).equals(tree.hashOf(seq - 1, seq)))
      throw new ChainBroken(seq, 'the store no longer holds the commit that this node applied');
    return proofFile(record.header, seq - 1, inclusionProof(tree, seq - 1, size), signed());
  }

  /** Shows that the checkpoint of size `to`, by default the head, extends the one of size `from`. */
  async consistency(caller: Caller, request: { from: number; to?: number }): Promise<Consistency> {
    const { tree, size } = await this.atHead(caller);
    const { from, to = size } = request;
    if (Math.max(from, to) > size) throw pastTheHead(Math.max(from, to), size);
    if (!Number.isInteger(from) || !Number.isInteger(to) || from < 0 || from > to)
      throw new Refusal('INVALID_REQUEST', '"from" and "to" must be sizes of the log, and "from" not the larger.');
    return { proof: consistencyProof(tree, from, to).map((hash) => hash.toString('base64')) };
  }

  private async atHead(caller: Caller): Promise<{ tree: MerkleTree; size: number; signed: () => string }> {
    demand(caller, 'audit-all');
    const signer = await this.key.signer();
    await this.live.sync();
    const tree = await this.tree.current();
    const { size } = tree;
    return { tree, size, signed: () => signer.sign({ size, root: tree.hashOf(0, size) }) };
  }
}
