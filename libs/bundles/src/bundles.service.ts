import { Injectable } from '@nestjs/common';
import {
  type Apply,
  type ApplyResult,
  authorize,
  type Caller,
  demand,
  exportCatalog,
  isLiftedByForce,
  proposeApply,
} from '@metaledger/catalog';
import { LogError } from '@metaledger/event-log';
import { isObject, without } from '@metaledger/json';
import {
  type Attempt,
  type CatalogHistory,
  CatalogReader,
  CommandBus,
  DirectEditFinder,
  LiveCatalog,
  type Receipt,
  receiptOf,
} from '@metaledger/ledger';
import { type Bundle, BundleReader, type Finding, openBundle, type Origin, Refusal } from '@metaledger/model';
import { heap, inSlices, Pacer, Unavailable } from '@metaledger/platform';
import {
  type AccessKeys,
  type BundleReply,
  differencesOf,
  hiddenTypes,
  isTrial,
  itemActions,
  type JsonText,
  pairsOf,
  printLarge,
  type ReadOptions,
  scopeOf,
  type WriteOptions,
} from '@metaledger/requests';
import { SecretLog } from '@metaledger/secrets';
import { ownBundle } from './bundle-input';
import type * as Replies from './bundles.replies';
import { planAsCode } from './plan-as-code';

export interface ApplyRequest extends WriteOptions {
  /** A bundle, or its JSON as bytes. */
  bundle: unknown;
  packageId?: string;
  prune?: boolean;
  move?: boolean;
  /** The `plan` of a dry run. The apply is refused if it would now do anything else. */
  expect?: string;
  /** These types are neither saved nor pruned. */
  excludeTypes?: readonly string[];
}

const packageChanges = ({ packageEvents }: ApplyResult): Replies.Applied['packages'] =>
  packageEvents.map(({ event, packageId }) => ({
    id: packageId,
    action: event === 'PackageInstalled' ? 'create' : 'update',
  }));

@Injectable()
export class BundlesService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly catalogs: CatalogReader,
    private readonly directEdits: DirectEditFinder,
    private readonly bus: CommandBus,
    private readonly secrets: SecretLog,
  ) {}

  /** One commit, or none. */
  apply(caller: Caller, request: ApplyRequest): Promise<Replies.Applied> {
    const attempt: Attempt = { ...request, bundle: undefined };
    return this.bus.attempt(caller, 'apply', attempt, async () => {
      authorize(caller, 'publish', isTrial(request));
      const { command, message } = await this.read(caller, request, 'runtime');
      attempt.bundle = command.bundle.items.map(({ ref }) => ref);
      const receipt = await this.bus.submit(caller, { ...request, message }, this.withDirectEdits(command));
      const { result } = receipt.decision;
      if (!request.dryRun) await this.confirm(command, receipt);
      return {
        ...receiptOf(receipt, request),
        commitId: receipt.commitId,
        plan: result.plan,
        changes: itemActions(receipt.decision),
        packages: packageChanges(result),
        unchanged: result.unchanged,
      };
    });
  }

  /** What an apply would change, key by key, beside its verdict. Unlike a dry run, it shows the changes when they would be refused. */
  async plan(caller: Caller, request: ApplyRequest & { asCode?: boolean }): Promise<Replies.Plan> {
    demand(caller, 'draft');
    const { command } = await this.read(caller, request, request.asCode ? 'code' : 'runtime');
    await this.live.sync();
    const { change, organizationId, organizations } = request;
    const catalog = await this.catalogs.at(caller, { change, organizationId }, {});
    if (request.asCode) {
      authorize(caller, 'change-packages', true);
      return planAsCode(catalog, command.bundle, caller);
    }
    const verdict = await this.verdictOn(caller, { change, organizationId, organizations, dryRun: true }, command);
    const { edits = [], result } = await new Pacer().run(
      proposeApply(catalog, command, { caller, dryRun: true, holdsSecret: this.secrets.holds }),
    );
    const changes = await differencesOf(edits.flatMap((one) => pairsOf(one, catalog.slot(one.ref)?.active)));
    return {
      plan: result.plan,
      changes,
      packages: packageChanges(result),
      unchanged: result.unchanged,
      ...verdict,
    };
  }

  async export(
    caller: Caller,
    request: ReadOptions & { includeCode?: boolean; environmentOnly?: boolean; excludeTypes?: readonly string[] } = {},
  ): Promise<JsonText<BundleReply>> {
    demand(caller, request.change === undefined ? 'audit' : 'history');
    const excluded = (request.excludeTypes ?? []).map((type) => this.live.catalog.types.require(type).name);
    const selection = {
      organizationId: scopeOf(caller, request),
      includeCode: request.includeCode,
      environmentOnly: request.environmentOnly,
      excludeTypes: [...excluded, ...hiddenTypes(caller)],
    };
    return this.catalogs.using(caller, request, {}, (catalog) =>
      printLarge('export', () => exportCatalog(catalog, selection)),
    );
  }

  private withDirectEdits(command: Apply): (history: CatalogHistory) => Promise<Apply> {
    return async (history) => ({ ...command, directEdits: await this.directEdits.ofBundle(history, command) });
  }

  /** A failure after a commit must not deny the commit. At worst, a later apply needs `force`. */
  private async confirm({ bundle }: Apply, { decision, seq }: Receipt): Promise<void> {
    await this.directEdits.confirm(bundle, decision, seq).catch((error: unknown) => {
      if (!(error instanceof LogError || error instanceof Unavailable)) throw error;
    });
  }

  private async verdictOn(
    caller: Caller,
    options: WriteOptions,
    command: Apply,
  ): Promise<Pick<Replies.Plan, 'findings' | 'refusal' | 'organizations' | keyof AccessKeys>> {
    try {
      const {
        advisories = [],
        organizations,
        access,
        moreAccess,
      } = receiptOf(await this.bus.submit(caller, options, this.withDirectEdits(command)), options);
      return { findings: advisories, organizations, access, moreAccess };
    } catch (error) {
      if (!(error instanceof Refusal) || ['FORBIDDEN', 'INVALID_REQUEST'].includes(error.code)) throw error;
      const { code, message, issues } = error;
      // What would break is worth knowing before one decides to force it.
      const { findings: behind = [], ...forced } =
        !options.force && isLiftedByForce(error)
          ? await this.verdictOn(caller, { ...options, force: true }, command)
          : {};
      const own = behind.length > 0 ? issues.filter(({ severity }) => severity === 'error') : issues;
      const isNews = ({ rule }: Finding): boolean => !rule.startsWith('overwrites-');
      return { ...forced, findings: [...own, ...behind.filter(isNews)], refusal: { code, message } };
    }
  }

  /** Parsing, hashing and shape checks need no catalog, so they happen here, in slices, ahead of the writer. */
  private async read(
    caller: Caller,
    request: ApplyRequest,
    origin: Origin,
  ): Promise<{ command: Apply; message?: string }> {
    const { packageId, prune, move, expect } = request;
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
      command: { kind: 'apply', bundle, organizationId, packageId, prune, move, expect, excludeTypes },
      message: message ?? request.message,
    };
  }
}
