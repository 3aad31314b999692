import { Injectable } from '@nestjs/common';
import { type BodyCopy, type Caller, demand, type Erase } from '@metaledger/catalog';
import { ByteRemover } from '@metaledger/event-log/erasure/byte-remover';
import { CatalogHistory, CommandBus, CopySearch, LiveCatalog, receiptOf } from '@metaledger/ledger';
import { assertNameFor, itemRef, LIMITS, Refusal } from '@metaledger/model';
import { type ItemName, type Scope, scopeOf } from '@metaledger/requests';
import type { Erased } from './metadata.replies';

export interface EraseRequest extends ItemName, Scope {
  /** By default, all that are out of use. */
  versions?: readonly number[];
  /** It becomes the commit's message, and so stays for good. */
  reason: string;
  dryRun?: boolean;
  requestId?: string;
}

@Injectable()
export class ErasureService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly bus: CommandBus,
    private readonly remover: ByteRemover,
  ) {}

  erase(caller: Caller, request: EraseRequest): Promise<Erased> {
    const { versions, reason, dryRun, requestId } = request;
    const { catalog, index, stream } = this.live;
    return this.bus.attempt(caller, 'erase', request, async () => {
      demand(caller, 'erase');
      const ref = itemRef(this.typeNamed(request.type), request.name, scopeOf(caller, request));
      assertNameFor(catalog.types.forStored(ref.type), ref.name);
      if (!reason.trim()) throw new Refusal('INVALID_REQUEST', 'An erasure needs a reason.');
      if (versions?.length === 0)
        throw new Refusal(
          'INVALID_REQUEST',
          'Name a version, or leave "versions" out to erase all that are out of use.',
        );

      const search = new CopySearch(index, ref);
      await search.run(this.history);
      const receipt = await this.bus.submit(
        caller,
        { dryRun, requestId, message: reason },
        async (history): Promise<Erase> => ({
          kind: 'erase',
          ref,
          versions,
          ...(await search.run(history)),
        }),
      );
      const { versions: erased, copies, kept } = receipt.decision.result;
      const others = copies.filter(({ isOwn, version }) => !isOwn || version === undefined);
      return {
        ...receiptOf(receipt, request),
        erased: [...erased],
        others: others.slice(0, LIMITS.findings).map(placeOf),
        kept: [...kept],
        physical: dryRun ? stream.log.kind !== 'eventstoredb' : await this.remover.finish('catalog', index.erasures),
      };
    });
  }

  /** The log may hold items of a type that a host has since dropped. */
  private typeNamed(spelling: string): string {
    const { types } = this.live.catalog;
    const isGone = !types.find(spelling) && this.live.catalog.slots(spelling).length > 0;
    return isGone ? spelling : types.require(spelling).name;
  }
}

const placeOf = ({ ref, seq, version, change }: BodyCopy): Erased['others'][number] => ({
  ...ref,
  seq,
  version,
  change: change?.change,
});
