import { Injectable } from '@nestjs/common';
import {
  authorize,
  bodyHashOf,
  BundleReader,
  demand,
  exportCatalog,
  isItemEvent,
  isObject,
  openBundle,
  proposeApply,
  refOf,
  Refusal,
  without,
} from '@metaledger/catalog';
import type { Apply, Bundle, Caller, Origin, Proposal } from '@metaledger/catalog';
import { actionOf, differencesOf, heap, hiddenTypes, inSlices, printLarge, scopeOf } from '@metaledger/common';
import type { BundleReply, JsonText, ReadOptions, WriteOptions } from '@metaledger/common';
import { CatalogReader, CommandBus, LiveCatalog, receiptOf, SecretLog } from '@metaledger/ledger';
import { ownBundle } from './bundle-input';
import type * as Replies from './bundles.replies';
import { planAsCode } from './plan-as-code';

export interface ApplyRequest extends WriteOptions {
  /** A bundle, or its JSON as bytes. */
  bundle: unknown;
  packageId?: string;
  prune?: boolean;
  force?: boolean;
  move?: boolean;
  /** The `plan` of a dry run. The apply is refused if it would now do anything else. */
  expect?: string;
  /** These types are neither saved nor pruned. */
  excludeTypes?: readonly string[];
}

const packageChanges = ({ packageEvents = [] }: Proposal): Replies.Applied['packages'] =>
  packageEvents.map(({ event, packageId }) => ({
    id: packageId,
    action: event === 'PackageInstalled' ? 'create' : 'update',
  }));

@Injectable()
export class BundlesService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly catalogs: CatalogReader,
    private readonly bus: CommandBus,
    private readonly secrets: SecretLog,
  ) {}

  /** One commit, or none. */
  apply(caller: Caller, request: ApplyRequest): Promise<Replies.Applied> {
    return this.bus.attempt(caller, 'apply', request, async () => {
      authorize(caller, 'publish', request.dryRun ?? false);
      const { command, message } = await this.read(caller, request, 'runtime');
      const receipt = await this.bus.submit(caller, { ...request, message }, command);
      const { proposal, facts } = receipt.decision;
      const changes = facts.flatMap(({ event }) =>
        isItemEvent(event) ? [{ ...refOf(event), action: actionOf(event.parentHash, bodyHashOf(event)) }] : [],
      );
      return {
        ...receiptOf(receipt, request),
        commitId: receipt.commitId,
        plan: proposal.plan ?? '',
        changes,
        packages: packageChanges(proposal),
        unchanged: proposal.unchanged ?? 0,
      };
    });
  }

  /** What an apply would change, key by key, beside its verdict. Unlike a dry run, it shows the changes when they would be refused. */
  async plan(caller: Caller, request: ApplyRequest & { asCode?: boolean }): Promise<Replies.Plan> {
    demand(caller, 'draft');
    const { command } = await this.read(caller, request, request.asCode ? 'code' : 'runtime');
    const { catalog } = this.live;
    await this.live.sync();
    if (request.asCode) {
      authorize(caller, 'change-packages', true);
      return planAsCode(catalog, command.bundle, caller);
    }
    const verdict = await this.verdictOn(caller, command);
    const proposal = proposeApply(catalog, command, { caller, dryRun: true, holdsSecret: this.secrets.holds });
    const changes = await differencesOf(
      proposal.changes.map(({ ref, definition }) => ({ ref, before: catalog.slot(ref)?.active, after: definition })),
    );
    return {
      plan: proposal.plan,
      changes,
      packages: packageChanges(proposal),
      unchanged: proposal.unchanged ?? 0,
      ...verdict,
    };
  }

  async export(
    caller: Caller,
    request: ReadOptions & { includeCode?: boolean; excludeTypes?: readonly string[] } = {},
  ): Promise<JsonText<BundleReply>> {
    demand(caller, 'audit');
    const excluded = (request.excludeTypes ?? []).map((type) => this.live.catalog.types.require(type).name);
    const selection = {
      organizationId: scopeOf(caller, request),
      includeCode: request.includeCode,
      excludeTypes: [...excluded, ...hiddenTypes(caller)],
    };
    return this.catalogs.using(caller, request.at, {}, (catalog) =>
      printLarge('export', () => exportCatalog(catalog, selection)),
    );
  }

  private async verdictOn(caller: Caller, command: Apply): Promise<Pick<Replies.Plan, 'findings' | 'refusal'>> {
    try {
      return { findings: [...(await this.bus.submit(caller, { dryRun: true }, command)).decision.advisories] };
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'FORBIDDEN') throw error;
      const { code, message, issues } = error;
      // What would break is worth knowing before one decides to force it.
      const behind =
        code === 'DESTRUCTIVE_CHANGE' ? (await this.verdictOn(caller, { ...command, force: true })).findings : [];
      const own = behind.length > 0 ? issues.filter(({ severity }) => severity === 'error') : issues;
      return { findings: [...own, ...behind], refusal: { code, message } };
    }
  }

  /** Parsing, hashing and shape checks need no catalog, so they happen here, in slices, ahead of the writer. */
  private async read(
    caller: Caller,
    request: ApplyRequest,
    origin: Origin,
  ): Promise<{ command: Apply; message?: string }> {
    const { packageId, prune, force, move, expect } = request;
    const excludeTypes = request.excludeTypes?.map((type) => this.live.catalog.types.require(type).name);
    const organizationId = scopeOf(caller, request);
    const input = await ownBundle(request.bundle);
    const message = isObject(input) && typeof input.message === 'string' ? input.message : undefined;
    const { entries, ...packages } = openBundle(
      this.live.catalog.types,
      message !== undefined && isObject(input) ? without(input, ['message']) : input,
    );
    const reader = new BundleReader(organizationId, origin);
    await inSlices(entries, (entry) => {
      heap.forWork.assertRoom();
      reader.add(entry);
    });
    const bundle: Bundle = { ...packages, items: reader.finish() };
    return {
      command: { kind: 'apply', bundle, organizationId, packageId, prune, force, move, expect, excludeTypes },
      message: message ?? request.message,
    };
  }
}
