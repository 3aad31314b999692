import { Injectable } from '@nestjs/common';
import {
  type Caller,
  type Catalog,
  changeKey,
  changeRequestOf,
  demand,
  mergeOf,
  previewOf,
  requireOpen,
} from '@metaledger/catalog';
import { EXTENSION, itemRef, type ItemRef, Refusal } from '@metaledger/model';
import { Clock, heap, Pacer, WeakCache } from '@metaledger/platform';
import { changeIdOf, type ChangeName, type ReadOptions } from '@metaledger/requests';
import { CatalogHistory } from './history/catalog-history';
import { happenedBy, type Moment, parseMoment, pastTheHead } from './history/moment';
import { LiveCatalog } from './live-catalog';

/** How much of a past catalog a read needs. By default, all of it. */
interface Needs {
  item?: ItemRef;
  types?: readonly string[];
  /** Whether the read asks what depends on an item. */
  withReferences?: boolean;
}

/** Gives a read its catalog: the live one, the one of a past moment, or the preview of a change request. */
@Injectable()
export class CatalogReader {
  private readonly previews = new WeakCache<string, Catalog>(16);

  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly clock: Clock,
  ) {}

  at(caller: Caller, options: ReadOptions, needs: Needs): Promise<Catalog> {
    return this.using(caller, options, needs, (catalog) => catalog);
  }

  /** The same for long work, which then has its turn among the large reads of the past. */
  async using<Result>(
    caller: Caller,
    { at, change, organizationId }: ReadOptions,
    needs: Needs,
    work: (catalog: Catalog) => Result | Promise<Result>,
  ): Promise<Result> {
    if (change !== undefined && at !== undefined)
      throw new Refusal('INVALID_REQUEST', 'A change is read against the present, so "change" cannot go with "at".');
    if (change !== undefined) return work(await this.preview(caller, { change, organizationId }));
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
    const wanted = item ? [item.type] : types;
    return this.history.withCatalogAt(
      seq,
      wanted?.includes('object') ? [...wanted, EXTENSION] : wanted,
      async (catalog) => {
        if (withReferences) await new Pacer().run(catalog.indexHolders(() => heap.forWork.assertRoom()));
        return work(catalog);
      },
    );
  }

  private async preview(caller: Caller, name: ChangeName): Promise<Catalog> {
    demand(caller, 'history');
    const { catalog } = this.live;
    const id = changeIdOf(caller, name);
    // Another node may have opened it a moment ago.
    if (!changeRequestOf(catalog, id)) await this.live.sync();
    const request = requireOpen(catalog, id);
    const key = `${changeKey(id)} ${request.revision} ${catalog.revision}`;
    const known = this.previews.get(key);
    if (known) return known;
    const pacer = new Pacer();
    return this.previews.set(key, await pacer.run(previewOf(request, await pacer.run(mergeOf(catalog, request)))));
  }

  /** The commit and the time of a moment, which by default is now. A `seq` stands for the instant of its commit. */
  async instantOf(at: ReadOptions['at']): Promise<{ seq: number; time: number }> {
    const moment = at === undefined ? undefined : parseMoment(at);
    await this.live.sync();
    if (!moment) return { seq: this.live.seq, time: Infinity };
    const seq = this.seqOf(moment);
    return { seq, time: 'time' in moment ? moment.time : this.live.index.timeOf(seq) };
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
