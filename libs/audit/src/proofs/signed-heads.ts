import { Injectable } from '@nestjs/common';
import { type Caller, demand } from '@metaledger/catalog';
import { ChainBroken, CheckpointSigner, inclusionProof, leafHash, MerkleTree, proofFile } from '@metaledger/event-log';
import { LiveCatalog } from '@metaledger/ledger';
import { Refusal } from '@metaledger/model';
import { LogTree } from './log-tree';
import { SigningKey } from './signing-key';

/** The log up to one commit, and the means to vouch for it. */
export interface SignedHead {
  size: number;
  tree: MerkleTree;
  signer: CheckpointSigner;
  /** Its checkpoint. */
  signed: () => string;
  proofOf: (seq: number) => Promise<string>;
}

@Injectable()
export class SignedHeads {
  constructor(
    private readonly live: LiveCatalog,
    private readonly tree: LogTree,
    private readonly key: SigningKey,
  ) {}

  async current(caller: Caller): Promise<SignedHead> {
    demand(caller, 'audit-all');
    const signer = await this.key.signer();
    await this.live.sync();
    const tree = await this.tree.current();
    const { size } = tree;
    const signed = (): string => signer.sign({ size, root: tree.hashOf(0, size) });
    const proofOf = async (seq: number): Promise<string> => {
      if (!Number.isInteger(seq) || seq < 1 || seq > size)
        throw new Refusal('COMMIT_NOT_FOUND', `There is no commit at seq ${seq}.`);
      const [record] = await this.live.stream.log.read('catalog', seq, 1, { payloads: false });
      if (!record || !leafHash(record.header).equals(tree.hashOf(seq - 1, seq)))
        throw new ChainBroken(seq, 'the store no longer holds the commit that this node applied');
      return proofFile(record.header, seq - 1, inclusionProof(tree, seq - 1, size), signed());
    };
    return { size, signed, proofOf, signer, tree };
  }
}
