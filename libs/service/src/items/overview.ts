import {
  addTo,
  type Caller,
  type Catalog,
  compareText,
  demand,
  draftPackageOf,
  draftSlots,
  type Fault,
  isError,
  itemKey,
  may,
  present,
  type Severity,
  shownTo,
} from '@metaledger/catalog';
import { HEAP_BYTES } from '@metaledger/ledger';
import { LRUCache } from 'lru-cache';
import { readableType, scopeOf, visibleTo } from '../access';
import { withCatalog } from '../moments';
import type { Diagnostics, Drafts, Search, Summary } from '../replies';
import { type Page, pageOf, type ReadOptions, type Scope } from '../requests';
import type { Runtime } from '../runtime';
import { type Row, Survey } from './survey';

export const FLAGS = {
  code: (item: Summary): boolean => item.origin === 'code',
  draft: (item: Summary): boolean => item.draft,
  shadowed: (item: Summary): boolean => item.shadowed,
  faulty: (item: Summary): boolean => item.errors + item.warnings > 0,
};

/** These take about a tenth of the heap at most. */
const KEPT = { surveys: 8, rows: Math.floor(HEAP_BYTES / 4096) };

interface Filter {
  type?: string;
  packageId?: string;
}

/** Reads that span the whole catalog: drafts, faults and search. */
export class Overview {
  private readonly surveys = new WeakMap<Catalog, LRUCache<string, Survey>>();

  constructor(private readonly runtime: Runtime) {}

  /** An organization's own drafts, or from the environment everybody's. */
  drafts(caller: Caller, request: Scope & Filter & Page): Drafts {
    demand(caller, 'draft');
    const organizationId = scopeOf(caller, request);
    const wanted = this.matcher(caller, request, organizationId);
    const drafts = draftSlots(this.runtime.ledger.catalog)
      .filter(
        (slot) =>
          (organizationId ?? slot.ref.organizationId) === slot.ref.organizationId &&
          wanted({ ...slot.ref, packageId: draftPackageOf(slot) }),
      )
      .sort((left, right) => compareText(itemKey(left.ref), itemKey(right.ref)))
      .map((slot) => ({
        ...slot.ref,
        organizationId: slot.ref.organizationId ?? null,
        packageId: draftPackageOf(slot) ?? null,
        updatedAt: slot.draft?.ts ?? '',
        updatedBy: slot.draft?.actor ?? '',
      }));
    return { drafts: pageOf(drafts, request), total: drafts.length };
  }

  async diagnostics(
    caller: Caller,
    request: ReadOptions & Filter & Page & { severity?: Severity },
  ): Promise<Diagnostics> {
    demand(caller, 'read');
    const organizationId = scopeOf(caller, request);
    const wanted = this.matcher(caller, request, organizationId);
    const { catalog, rows } = await this.survey(caller, request);
    const faults = [
      ...(request.at === undefined ? this.runtime.settingFaults : []),
      ...rows.flatMap((row) => row.faults),
    ]
      .filter((fault) => request.severity === undefined || isError(fault) === (request.severity === 'error'))
      .filter(({ item }) => wanted({ ...item, packageId: catalog.served(item)?.packageId }));
    const byItem = new Map<string, Fault[]>();
    for (const fault of shownTo(caller, faults)) addTo(byItem, itemKey(fault.item), fault);
    const entries = new Map<string, Diagnostics['entries'][number]>();
    for (const finding of present(pageOf([...byItem.values()], request).flat(), Infinity)) {
      const entry = entries.get(itemKey(finding.item)) ?? { ...finding.item, findings: [] };
      entry.findings.push(finding);
      entries.set(itemKey(finding.item), entry);
    }
    return { entries: [...entries.values()], total: byItem.size };
  }

  /** One line for each item, without its body. `types` counts the matches as if no type had been asked for. */
  async search(
    caller: Caller,
    request: ReadOptions & Filter & Page & { text?: string; flag?: keyof typeof FLAGS },
  ): Promise<Search> {
    demand(caller, 'read');
    const organizationId = scopeOf(caller, request);
    const [wanted, ofType] = [
      this.matcher(caller, { packageId: request.packageId }, organizationId),
      this.matcher(caller, request, organizationId),
    ];
    const all: Summary[] = [];
    for (const { summaries } of (await this.survey(caller, request)).rows) all.push(...summaries);
    const text = request.text?.trim().toLowerCase() ?? '';
    const matches = all.filter(
      (item) =>
        wanted(item) &&
        (!request.flag || FLAGS[request.flag](item)) &&
        (item.name.includes(text) || item.label?.toLowerCase().includes(text)),
    );
    const types = new Map<string, number>();
    for (const { type } of matches) types.set(type, (types.get(type) ?? 0) + 1);
    const items = matches.filter(ofType);
    const organizations = [...new Set(all.map((item) => item.organizationId))].filter((id) => id !== undefined).sort();
    return {
      items: pageOf(items, { limit: request.limit ?? 100, offset: request.offset }),
      total: items.length,
      types: Object.fromEntries(types),
      organizations,
    };
  }

  /** The last few are kept: whoever searches or pages soon asks again, also at the same past moment. */
  private surveyOf(catalog: Catalog, organizationId: string | undefined, unserved: boolean): Survey {
    const kept = this.surveys.get(catalog) ?? new LRUCache<string, Survey>({ max: KEPT.surveys, maxSize: KEPT.rows });
    this.surveys.set(catalog, kept);
    const key = JSON.stringify([organizationId, unserved]);
    const survey = kept.get(key) ?? new Survey(catalog, organizationId, unserved);
    if (!kept.has(key)) kept.set(key, survey, { size: Math.min(KEPT.rows, 1 + catalog.size) });
    return survey;
  }

  private survey(caller: Caller, { at, ...scope }: ReadOptions): Promise<{ catalog: Catalog; rows: Row[] }> {
    return withCatalog(this.runtime.ledger, caller, at, {}, async (catalog) => ({
      catalog,
      rows: await this.surveyOf(catalog, scopeOf(caller, scope), may(caller, 'draft')).rows(),
    }));
  }

  private matcher(
    caller: Caller,
    { type: spelling, packageId }: Filter,
    organizationId: string | undefined,
  ): (item: Filter & Scope) => boolean {
    const type =
      spelling === undefined ? undefined : readableType(this.runtime.ledger.catalog.types, caller, 'read', spelling);
    const visible = visibleTo(caller, organizationId);
    return (item) =>
      visible(item) && (type ?? item.type) === item.type && (packageId ?? item.packageId) === item.packageId;
  }
}
