import { Injectable } from '@nestjs/common';
import { type Caller, demand, type Policy, policyOf } from '@metaledger/catalog';
import { CatalogReader, CommandBus, receiptOf } from '@metaledger/ledger';
import type { ReadOptions, WriteOptions } from '@metaledger/requests';
import type * as Replies from './policy.replies';

@Injectable()
export class PolicyService {
  constructor(
    private readonly catalogs: CatalogReader,
    private readonly bus: CommandBus,
  ) {}

  async get(caller: Caller, { at }: ReadOptions = {}): Promise<Replies.Policy> {
    demand(caller, 'read');
    return shown(policyOf(await this.catalogs.at(caller, { at }, { types: [] })));
  }

  /** One commit. A key that is left out keeps its value. */
  set(caller: Caller, request: WriteOptions & Partial<Policy>): Promise<Replies.PolicySaved> {
    return this.bus.attempt(caller, 'setPolicy', request, async () => {
      const policy = { refuse: request.refuse, requiredApprovals: request.requiredApprovals };
      const receipt = await this.bus.submit(caller, request, { kind: 'setPolicy', policy });
      return { ...receiptOf(receipt, request), ...shown(receipt.decision.result) };
    });
  }
}

const shown = ({ refuse, requiredApprovals = 0 }: Policy): Replies.Policy => ({
  refuse: [...refuse],
  requiredApprovals,
});
