import { Injectable } from '@nestjs/common';
import { Catalog, demand } from '@metaledger/catalog';
import { ChangesService } from '@metaledger/changes';
import { own } from '@metaledger/json';
import { ItemsService, OverviewService } from '@metaledger/metadata';
import { toJsonSchema } from '@metaledger/model';
import type { Agent } from './agent';
import { EXAMPLES } from './examples';
import { brief, type BriefFinding, withNamedPaths } from './findings';
import { partAt } from './named-paths';
import { NOTES } from './notes';
import { PAGE_ENTRIES, pageFrom, pageOfLists, pageOfValue } from './pages';
import type { Input } from './tools';

@Injectable()
export class ReadingTools {
  constructor(
    private readonly catalog: Catalog,
    private readonly items: ItemsService,
    private readonly overview: OverviewService,
    private readonly changes: ChangesService,
  ) {}

  async search(
    { caller, scope }: Agent,
    { q, package: packageId, offset = 0, ...input }: Input<'search_items'>,
  ): Promise<object> {
    const request = { ...scope, ...input, text: q, packageId, offset, limit: PAGE_ENTRIES };
    const { items: found, total } = await this.overview.search(caller, request);
    const lines = found.map(({ served, draft, shadowed, errors, warnings, ...item }) => ({
      ...item,
      ...(!served && { served }),
      ...(errors + warnings > 0 && { errors, warnings }),
    }));
    const [items, next] = pageFrom(lines, offset, total);
    return { total, items, ...next };
  }

  async item({ caller, scope }: Agent, { path, offset, ...input }: Input<'get_item'>): Promise<object> {
    const { type, name, origin, packageId, container, editable, item } = await this.items.get(caller, {
      ...scope,
      ...input,
    });
    const { value, ...paging } = pageOfValue(path ? partAt(item, path) : item, path, offset);
    return { type, name, origin, packageId, container, editable, ...paging, [path ? 'value' : 'item']: value };
  }

  schema({ caller }: Agent, { type: spelling, path, offset }: Input<'get_schema'>): object {
    demand(caller, 'read');
    const { types } = this.catalog;
    if (spelling === undefined) return { types: types.all.map(({ name }) => name) };
    const { name: type, schema: shape } = types.require(spelling);
    const whole = toJsonSchema(shape);
    const { value: schema, ...paging } = pageOfValue(path ? partAt(whole, path) : whole, path, offset);
    const lesson = path || offset ? {} : { notes: own(NOTES, type), example: own(EXAMPLES, type) };
    return { type, ...lesson, ...paging, schema };
  }

  async references({ caller, scope }: Agent, { offset, ...input }: Input<'get_references'>): Promise<object> {
    const { references, uses } = await this.items.references(caller, { ...scope, ...input });
    return pageOfLists({ usedBy: references, uses }, offset);
  }

  async diagnostics({ caller, scope }: Agent, { offset, ...input }: Input<'get_diagnostics'>): Promise<object> {
    const { entries } = await this.overview.diagnostics(caller, { ...scope, ...input });
    const findings = entries.flatMap((entry) => entry.findings);
    return { total: findings.length, ...pageOfLists({ findings: findings.map(brief) }, offset) };
  }

  /** Gives the findings of a result the paths that they have in the change. */
  async located({ caller, scope }: Agent, result: { findings?: BriefFinding[] }, change?: string): Promise<object> {
    if (!result.findings) return result;
    const findings = await withNamedPaths(
      result.findings,
      async (name) => (await this.items.get(caller, { ...scope, ...name, change })).item,
    );
    return { ...result, findings };
  }

  async review(agent: Agent, { change, offset }: Input<'review_change'>): Promise<object> {
    const review = await this.changes.get(agent.caller, { ...agent.scope, change });
    const { title, status, findings, conflicts, comments, missingApprovals, needsForce } = review;
    const errors = findings.filter(({ severity }) => severity === 'error').length;
    const lists = {
      findings: findings.map(brief),
      conflicts: conflicts.map(({ item, path }) => ({ item, path })),
      access: (review.access ?? []).map(({ text }) => text),
      comments,
      items: review.items.map(({ type, name, action, renamedFrom, renamed }) => ({
        type,
        name,
        action,
        renamedFrom,
        renamed,
      })),
    };
    return {
      ...{ change, title, status, url: urlOfChange(agent, change), errors },
      ready: status === 'open' && review.itemCount > 0 && errors + conflicts.length === 0,
      ...{ isDestructive: needsForce, missingApprovals },
      ...pageOfLists(lists, offset),
    };
  }
}

export function urlOfChange({ consoleUrl, scope: { organizationId } }: Agent, change: string): string {
  const query = organizationId === undefined ? '' : `?org=${encodeURIComponent(organizationId)}`;
  return `${consoleUrl}#/changes/${encodeURIComponent(change)}${query}`;
}
