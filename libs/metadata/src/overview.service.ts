import { Injectable } from '@nestjs/common';
import { type Caller, Catalog, demand, draftPackageOf, draftSlots, may, shownTo } from '@metaledger/catalog';
import { addTo, compareText } from '@metaledger/json';
import { CatalogReader, projectionOf } from '@metaledger/ledger';
import { isError, itemKey, present, type RawFinding, type Severity } from '@metaledger/model';
import {
  type Page,
  pageOf,
  readableType,
  type ReadOptions,
  type Scope,
  scopeOf,
  visibleTo,
} from '@metaledger/requests';
import { DiagnosticsProjection } from './diagnostics.projection';
import type { Diagnostics, Drafts, Search, Summary } from './metadata.replies';
import { NodeFindings } from './node-findings';
import type { DiagnosticsRow } from './scope-diagnostics';
import { summariesOfDeleted } from './summaries';

export const FLAGS = {
  code: (item: Summary): boolean => item.origin === 'code',
  draft: (item: Summary): boolean => item.draft,
  shadowed: (item: Summary): boolean => item.shadowed,
  /** These are listed only when they are asked for. */
  deleted: (): boolean => true,
  faulty: (item: Summary): boolean => item.errors + item.warnings > 0,
};

interface Filter {
  type?: string;
  packageId?: string;
}

/** Reads that span the whole catalog: drafts, findings and search. */
@Injectable()
export class OverviewService {
  constructor(
    private readonly catalog: Catalog,
    private readonly catalogs: CatalogReader,
    private readonly nodeFindings: NodeFindings,
  ) {}

  /** An organization's own drafts, or from the environment everybody's. */
  drafts(caller: Caller, request: Scope & Filter & Page): Drafts {
    demand(caller, 'draft');
    const organizationId = scopeOf(caller, request);
    const wanted = this.matcher(caller, request, organizationId);
    const drafts = draftSlots(this.catalog)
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
    const { catalog, rows } = await this.diagnose(caller, request);
    const findings = [
      ...(request.at === undefined ? await this.nodeFindings.all() : []),
      ...rows.flatMap((row) => row.findings),
    ]
      .filter((finding) => request.severity === undefined || isError(finding) === (request.severity === 'error'))
      .filter(({ item }) => wanted({ ...item, packageId: catalog.served(item)?.packageId }));
    const byItem = new Map<string, RawFinding[]>();
    for (const finding of shownTo(caller, findings)) addTo(byItem, itemKey(finding.item), finding);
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
    if (request.flag === 'deleted') {
      demand(caller, 'history');
      for (const summary of await this.catalogs.using(caller, request, {}, summariesOfDeleted)) all.push(summary);
    } else for (const { summaries } of (await this.diagnose(caller, request)).rows) all.push(...summaries);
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

  private diagnose(caller: Caller, request: ReadOptions): Promise<{ catalog: Catalog; rows: DiagnosticsRow[] }> {
    return this.catalogs.using(caller, request, {}, async (catalog) => ({
      catalog,
      rows: await projectionOf(DiagnosticsProjection, catalog).rows(scopeOf(caller, request), may(caller, 'draft')),
    }));
  }

  private matcher(
    caller: Caller,
    { type: spelling, packageId }: Filter,
    organizationId: string | undefined,
  ): (item: Filter & Scope) => boolean {
    const type = spelling === undefined ? undefined : readableType(this.catalog.types, caller, 'read', spelling);
    const visible = visibleTo(caller, organizationId);
    return (item) =>
      visible(item) && (type ?? item.type) === item.type && (packageId ?? item.packageId) === item.packageId;
  }
}
