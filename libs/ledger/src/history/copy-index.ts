import { type CatalogFact, changesActive, changesDraft, isItemEvent, type ItemEvent } from '@metaledger/catalog';
import { itemKey, type ItemRef, nameKey } from '@metaledger/model';
import type { ItemTrail } from './item-trail';

/** What one organization's item started from. A state that is absent has no body. */
interface CopyTrail {
  active?: { base?: string };
  draft?: { base?: string };
  /** Each version whose base differs from that of the one before. */
  bases: { version: number; base?: string }[];
}

/** Knows which body of the environment each version of a copy started from, also where its event does not say. */
export class CopyIndex {
  /** The commit that holds each of those bodies, by its hash. */
  readonly commits = new Map<string, number>();
  private readonly copies = new Map<string, CopyTrail>();

  constructor(private readonly trails: ReadonlyMap<string, ItemTrail>) {}

  /** Takes an organization's event, once the trails have all of its commit. */
  add(event: ItemEvent, seq: number): void {
    const copy = this.copies.get(itemKey(event)) ?? { bases: [] };
    this.copies.set(itemKey(event), copy);
    const original = this.trails.get(nameKey(event));
    const earlier = (changesDraft(event) ? copy.draft : undefined) ?? copy.active;
    const state =
      'hash' in event ? { base: event.copiedFrom ?? (earlier ? earlier.base : original?.activeHash) } : undefined;
    if (changesDraft(event)) copy.draft = changesActive(event) ? undefined : state;
    if (changesActive(event)) copy.active = state;
    const base = state?.base;
    if (base !== copy.bases.at(-1)?.base) copy.bases.push({ version: event.version, base });
    this.addBase({ ...event, copiedFrom: base }, seq);
  }

  /** Notes where a base is, while that is still the environment's body. */
  addBase({ copiedFrom, ...ref }: ItemRef & { copiedFrom?: string }, seq: number): void {
    const original = this.trails.get(nameKey(ref));
    if (copiedFrom !== undefined && copiedFrom === original?.activeHash)
      this.commits.set(copiedFrom, original.seqOf(original.activeVersionAt(seq)) ?? seq);
  }

  baseOf(key: string, version: number): string | undefined {
    return this.copies.get(key)?.bases.findLast((entry) => entry.version <= version)?.base;
  }

  /** An earlier release did not note what a copy started from. */
  upcast(fact: CatalogFact): CatalogFact {
    const { event } = fact;
    if (!isItemEvent(event) || event.organizationId === undefined || !fact.definition?.type.perOrganization)
      return fact;
    return { ...fact, event: { ...event, copiedFrom: this.baseOf(itemKey(event), event.version) } };
  }
}
