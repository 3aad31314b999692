import { Injectable } from '@nestjs/common';
import { type Caller, type Catalog, demand, type ItemRef, itemRef } from '@metaledger/catalog';
import { heap, Pacer } from '@metaledger/common';
import { Clock } from '@metaledger/core';
import { CatalogHistory } from './history/catalog-history';
import { happenedBy, type Moment, parseMoment, pastTheHead } from './history/moment';
import { LiveCatalog } from './live-catalog';

type At = number | string | undefined;

/** How much of a past catalog a read needs. By default, all of it. */
interface Needs {
  item?: ItemRef;
  types?: readonly string[];
  /** Whether the read asks what depends on an item. */
  withReferences?: boolean;
}

/** Gives a read its catalog: the live one, or the one of a past moment. */
@Injectable()
export class CatalogReader {
  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly clock: Clock,
  ) {}

  at(caller: Caller, at: At, needs: Needs): Promise<Catalog> {
    return this.using(caller, at, needs, (catalog) => catalog);
  }

  /** The same for long work, which then has its turn among the large reads of the past. */
  async using<Result>(
    caller: Caller,
    at: At,
    needs: Needs,
    work: (catalog: Catalog) => Result | Promise<Result>,
  ): Promise<Result> {
    if (at === undefined) return work(this.live.catalog);
    demand(caller, 'audit');
    const { item, types, withReferences } = needs;
    const moment = parseMoment(at);
    // Another node may have committed before that time.
    await this.live.sync();
    const seq = this.seqOf(moment);
    // Any container of its type may have yielded a dotted name.
    const mayBeEntry =
      item && this.live.catalog.types.find(item.type)?.entries !== undefined && item.name.includes('.');
    if (item && !mayBeEntry) return work(await this.history.catalogWith(seq, [item, itemRef(item.type, item.name)]));
    return this.history.withCatalogAt(seq, item ? [item.type] : types, async (catalog) => {
      if (withReferences) await new Pacer().run(catalog.indexReferencesInSteps(() => heap.forWork.assertRoom()));
      return work(catalog);
    });
  }

  /** The last commit at or before a moment, or 0. The node must have caught up. */
  seqOf(moment: Moment): number {
    const { seq, index } = this.live;
    if ('time' in moment)
      return happenedBy(index.headTime, moment.time, this.clock.now().getTime()) ? seq : index.seqAtTime(moment.time);
    if (moment.seq > seq) throw pastTheHead(moment.seq, seq);
    return moment.seq;
  }
}
