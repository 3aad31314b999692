import { Injectable } from '@nestjs/common';
import { type TokenInfo, TokenStore } from '@metaledger/access';
import { type Caller, type Catalog, demand, findingsUnder, openChangeRequestsOf } from '@metaledger/catalog';
import { compareText, quote } from '@metaledger/json';
import { CommandBus, LiveCatalog } from '@metaledger/ledger';
import { ErasureService } from '@metaledger/metadata';
import { assertOrganizationId, describeItem, itemKey, type ItemRef, LIMITS, refOf, Refusal } from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import { LoadedStores } from '@metaledger/records';
import { type Page, pageOf, type WriteOptions } from '@metaledger/requests';
import type * as Replies from './organizations.replies';

export interface RemoveOrganizationRequest extends Pick<WriteOptions, 'dryRun' | 'force' | 'message' | 'requestId'> {
  organizationId: string;
  /** Also erases from the log every body that its items have had. */
  erase?: boolean;
}

type Owned = Replies.OrganizationRemoved['removed'];

const PAGE = { usual: 100, largest: 1000 };
const NOTHING: Owned = { items: 0, drafts: 0, changes: 0, tokens: 0, records: 0 };

/** An organization needs no setting up, so it exists for as long as it has anything. */
@Injectable()
export class OrganizationsService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly bus: CommandBus,
    private readonly tokens: TokenStore,
    private readonly stores: LoadedStores,
    private readonly erasure: ErasureService,
  ) {}

  /** In order of their ids. */
  async list(caller: Caller, request: Page = {}): Promise<Replies.Organizations> {
    demand(caller, 'list-organizations');
    const { owned, unreachable } = await this.census();
    const limit = Math.min(request.limit ?? PAGE.usual, PAGE.largest);
    const ids = pageOf([...owned.keys()].sort(compareText), { ...request, limit });

    const findings = new Map(ids.map((id) => [id, new Map<string, number>()]));
    await inSlices(
      this.live.catalog.slots().filter(({ ref }) => findings.has(ref.organizationId ?? '')),
      ({ ref }) => {
        const counts = findings.get(ref.organizationId ?? '');
        for (const { rule, item } of findingsUnder(this.live.catalog, ref))
          if (itemKey(item) === itemKey(ref)) counts?.set(rule, (counts.get(rule) ?? 0) + 1);
      },
    );
    const organizations = ids.map((id) => ({
      id,
      ...(owned.get(id) ?? NOTHING),
      findings: Object.fromEntries(findings.get(id) ?? []),
    }));
    return { organizations, total: owned.size, unreachable };
  }

  /** Each step takes what is left, so a removal that stops halfway can be sent again. */
  remove(caller: Caller, request: RemoveOrganizationRequest): Promise<Replies.OrganizationRemoved> {
    const { organizationId, dryRun, force, erase, message, requestId } = request;
    return this.bus.attempt(caller, 'removeOrganization', request, async () => {
      demand(caller, 'remove-organizations');
      assertOrganizationId(organizationId);
      const { owned, unreachable } = await this.census(organizationId);
      const deletedDatasources = deletedDatasourcesOf(this.live.catalog);
      const removed = { ...(owned.get(organizationId) ?? NOTHING) };
      if (!dryRun && !force) throw unconfirmed(organizationId, removed);

      const command = { kind: 'removeOrganization', organizationId } as const;
      const { seq: judgedAt } = await this.bus.submit(caller, { dryRun: true, message, requestId }, command);
      if (dryRun) return { success: true, seq: judgedAt, dryRun, removed, unreachable, deletedDatasources };

      // Its tokens go first, so that they write nothing more.
      for (const { id } of await this.tokensOf(organizationId)) await this.tokens.revoke(caller.name, id);
      const { seq } = await this.bus.submit(caller, { message, requestId }, command);
      removed.records = await (await this.stores.get()).ofOrganizations.remove(organizationId);
      const erased = erase ? await this.eraseAll(caller, request) : undefined;
      return { success: true, seq: erase ? this.live.seq : seq, removed, deletedDatasources, ...erased };
    });
  }

  private async eraseAll(
    caller: Caller,
    { organizationId, message, requestId }: RemoveOrganizationRequest,
  ): Promise<Pick<Replies.OrganizationRemoved, 'erased' | 'physical' | 'kept'>> {
    const reason = message?.trim() ? message : 'The organization was removed.';
    const result = { erased: 0, physical: true, kept: [] as string[] };
    for (const ref of await itemsEverOf(this.live, organizationId)) {
      const { erased, others, kept, physical } = await this.erasure.erase(caller, { ...ref, reason, requestId });
      if (erased.length + others.length > 0) result.erased++;
      result.physical = physical;
      result.kept.push(...kept.map((one) => `${describeItem(ref)}: ${one.reason}`));
    }
    return { ...result, kept: result.kept.slice(0, LIMITS.findings) };
  }

  private async census(only?: string): Promise<{ owned: Map<string, Owned>; unreachable?: string[] }> {
    await this.live.sync();
    const { counts, unreachable } = await (await this.stores.get()).ofOrganizations.count(only);
    const owned = new Map<string, Owned>();
    const add = (id: string | undefined, what: keyof Owned, count = 1): void => {
      if (id === undefined) return;
      const own = owned.get(id) ?? { ...NOTHING };
      own[what] += count;
      owned.set(id, own);
    };
    for (const { ref, active, draft } of this.live.catalog.slots()) {
      if (active) add(ref.organizationId, 'items');
      if (draft) add(ref.organizationId, 'drafts');
    }
    for (const { id } of openChangeRequestsOf(this.live.catalog)) add(id.changeOrganizationId, 'changes');
    for (const token of await this.tokensOf(only)) add(token.organizationId, 'tokens');
    for (const [id, count] of counts) add(id, 'records', count);
    return { owned, unreachable: unreachable.length > 0 ? unreachable : undefined };
  }

  private async tokensOf(only: string | undefined): Promise<TokenInfo[]> {
    return (await this.tokens.list()).filter(
      ({ organizationId, revokedAt }) => revokedAt === undefined && (only ?? organizationId) === organizationId,
    );
  }
}

/** Their databases may still have rows, and cannot be reached until they are defined again. */
function deletedDatasourcesOf(catalog: Catalog): string[] | undefined {
  const deleted = catalog
    .slots('datasource')
    .filter(({ ref, version, renamedTo }) => version > 0 && !renamedTo && !catalog.served(ref));
  return deleted.length > 0 ? deleted.map(({ ref }) => ref.name).sort() : undefined;
}

/** Its items, and those that only its change requests have had. */
async function itemsEverOf({ index, history }: LiveCatalog, organizationId: string): Promise<ItemRef[]> {
  const seqs = [...index.changeTrails.values()].flatMap((trail) => trail.seqs);
  const inChanges = await history.reader.map(
    seqs,
    ({ events }) => events.filter((event) => event.event === 'ChangeEdited' && event.hash !== undefined) as ItemRef[],
  );
  const all = [...[...index.trails.values()].map(({ ref }) => ref), ...inChanges.flat()].filter(
    (ref) => ref.organizationId === organizationId,
  );
  return [...new Map(all.map((ref) => [itemKey(ref), refOf(ref)])).values()];
}

function unconfirmed(organizationId: string, owned: Owned): Refusal {
  const listed = Object.entries(owned)
    .map(([what, count]) => `${what}: ${count}`)
    .join(', ');
  return new Refusal(
    'RESOURCE_CONFLICT',
    `This would remove all that organization ${quote(organizationId)} has (${listed}). Its records cannot be brought back. Send force=true if you mean it.`,
  );
}
