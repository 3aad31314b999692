import {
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
  standingFaults,
} from '@metaledger/catalog';
import { readableType, scopeOf, visibleTo } from '../access';
import { Memo } from '../memo';
import { catalogFor } from '../moments';
import type { Diagnostics, Drafts, Search, Summary } from '../replies';
import { type Page, pageOf, type ReadOptions, type Scope } from '../requests';
import type { Runtime } from '../runtime';
import { summarize } from './summaries';

export const FLAGS = {
  code: (item: Summary): boolean => item.origin === 'code',
  draft: (item: Summary): boolean => item.draft,
  shadowed: (item: Summary): boolean => item.shadowed,
  faulty: (item: Summary): boolean => item.errors + item.warnings > 0,
};

interface Filter {
  type?: string;
  packageId?: string;
}

/** Reads that span the whole catalog: drafts, faults and search. */
export class Overview {
  private readonly faults = new Memo<Fault[]>(8);
  private readonly summaries = new Memo<Summary[]>(4);

  constructor(private readonly runtime: Runtime) {}

  /** An organization's own drafts, or from the environment everybody's. */
  drafts(caller: Caller, request: Scope & Filter): Drafts {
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
    return { drafts };
  }

  async diagnostics(caller: Caller, request: ReadOptions & Filter & { severity?: Severity }): Promise<Diagnostics> {
    demand(caller, 'read');
    const organizationId = scopeOf(caller, request);
    const wanted = this.matcher(caller, request, organizationId);
    const catalog = await catalogFor(this.runtime.ledger, caller, request.at);
    const faults = this.faultsIn(catalog, organizationId)
      .filter((fault) => request.severity === undefined || isError(fault) === (request.severity === 'error'))
      .filter(({ item }) => wanted({ ...item, packageId: catalog.served(item)?.packageId }))
      // A suggestion would name a datasource to someone who may read none.
      .map((fault) =>
        fault.missing?.type === 'datasource' && !may(caller, 'read-datasources')
          ? { ...fault, misspelling: undefined }
          : fault,
      );
    const entries = new Map<string, Diagnostics['entries'][number]>();
    for (const finding of present(faults, Infinity)) {
      const entry = entries.get(itemKey(finding.item)) ?? { ...finding.item, findings: [] };
      entry.findings.push(finding);
      entries.set(itemKey(finding.item), entry);
    }
    return { entries: [...entries.values()], total: entries.size };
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
    const catalog = await catalogFor(this.runtime.ledger, caller, request.at);
    const unserved = may(caller, 'draft');
    const all = this.summaries.get(catalog, [organizationId, unserved], () =>
      summarize(catalog, organizationId, this.faultsIn(catalog, organizationId), unserved),
    );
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
    const organizations = [...new Set(all.flatMap((item) => item.organizationId ?? []))].sort();
    return {
      items: pageOf(items, { limit: request.limit ?? 100, offset: request.offset }),
      total: items.length,
      types: Object.fromEntries(types),
      organizations,
    };
  }

  private faultsIn(catalog: Catalog, organizationId: string | undefined): Fault[] {
    const ofSettings = catalog === this.runtime.ledger.catalog ? this.runtime.settingFaults : [];
    return this.faults.get(catalog, [organizationId], () => [
      ...ofSettings,
      ...standingFaults(catalog, organizationId),
    ]);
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
