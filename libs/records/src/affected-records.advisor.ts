import { Injectable } from '@nestjs/common';
import { asIfLive, type Caller, type Decision, extendedBy, isItemEvent, may } from '@metaledger/catalog';
import { CommandBus } from '@metaledger/ledger';
import { isMember, itemKey, type ItemRef, type RawFinding, refOf } from '@metaledger/model';
import { LoadedStores } from './loaded-stores';

/** Tells a dry run what it would do to records. */
@Injectable()
export class AffectedRecordsAdvisor {
  constructor(
    private readonly stores: LoadedStores,
    bus: CommandBus,
  ) {
    bus.addAdvisor((caller, decision) => this.affectedBy(caller, decision));
  }

  /** What a dry run would do to records, for a caller who may read all of them. A draft counts as if it went live. */
  private async affectedBy(caller: Caller, { effects, organizations, before, after }: Decision): Promise<RawFinding[]> {
    const following = new Set(organizations?.map(itemKey));
    for (const outcome of organizations ?? []) if (outcome.outcome === 'set_aside') following.delete(itemKey(outcome));
    const objects = new Map<string, { item: ItemRef; object: ItemRef }>();
    let live = after;
    for (const { event, definition } of effects) {
      if (!isItemEvent(event) || event.event === 'DraftDiscarded' || following.has(itemKey(event))) continue;
      const item = refOf(event);
      if (before.code.item(item) || (event.setAside && event.event === 'DraftSaved' && organizations)) continue;
      const object = item.type === 'object' ? item : extendedBy(item, definition ?? before.slot(item)?.active);
      if (object) objects.set(itemKey(object), { item, object });
      if (object && event.event === 'DraftSaved') live = asIfLive(after, item, definition);
    }
    if (objects.size === 0 || !may(caller, 'read-records') || isMember(caller)) return [];
    return (await this.stores.get()).counter.count([...objects.values()], before, live);
  }
}
