import {
  type Apply,
  type Bundle,
  BundleReader,
  type Caller,
  demand,
  demandOrRehearse,
  exportCatalog,
  isItemEvent,
  isObject,
  openBundle,
  type Origin,
  type Proposal,
  proposeApply,
  refOf,
  Refusal,
  without,
} from '@metaledger/catalog';
import { heap, inSlices, type Ledger } from '@metaledger/ledger';
import { hiddenTypes, scopeOf } from '../access';
import { type Dispatcher, receiptOf } from '../dispatcher';
import { printLarge } from '../large-replies';
import { withCatalog } from '../moments';
import type * as Replies from '../replies';
import type { JsonText, ReadOptions, WriteOptions } from '../requests';
import { planAsCode } from './as-code';
import { ownBundle } from './bundle-input';
import { actionOf, differencesOf } from './differences';

export interface ApplyRequest extends WriteOptions {
  /** A bundle, or its JSON as bytes. */
  bundle: unknown;
  packageId?: string;
  prune?: boolean;
  force?: boolean;
  move?: boolean;
  /** The `plan` of a dry run. The apply is refused if it would now do anything else. */
  expect?: string;
}

const packageChanges = ({ packageEvents = [] }: Proposal): Replies.Applied['packages'] =>
  packageEvents.map(({ event, packageId }) => ({
    id: packageId,
    action: event === 'PackageInstalled' ? 'create' : 'update',
  }));

export class Bundles {
  constructor(
    private readonly ledger: Ledger,
    private readonly dispatcher: Dispatcher,
  ) {}

  /** One commit, or none. */
  apply(caller: Caller, request: ApplyRequest): Promise<Replies.Applied> {
    return this.dispatcher.attempt(caller, 'apply', request, async () => {
      demandOrRehearse(caller, 'publish', request.dryRun ?? false);
      const { command, message } = await this.read(caller, request, 'runtime');
      const receipt = await this.dispatcher.submit(caller, { ...request, message }, command);
      const { proposal, facts } = receipt.decision;
      const changes = facts.flatMap(({ event }) =>
        isItemEvent(event) ? [{ ...refOf(event), action: actionOf(event.parentHash, 'hash' in event) }] : [],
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
    const { catalog } = this.ledger;
    await this.ledger.sync();
    if (request.asCode) {
      demandOrRehearse(caller, 'change-packages', true);
      return planAsCode(catalog, command.bundle, caller);
    }
    const verdict = await this.verdictOn(caller, command);
    const proposal = proposeApply(catalog, command, { caller, dryRun: true });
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
  ): Promise<JsonText<Replies.Bundle>> {
    demand(caller, 'audit');
    const excluded = (request.excludeTypes ?? []).map((type) => this.ledger.catalog.types.require(type).name);
    const selection = {
      organizationId: scopeOf(caller, request),
      includeCode: request.includeCode,
      excludeTypes: [...excluded, ...hiddenTypes(caller)],
    };
    return withCatalog(this.ledger, caller, request.at, {}, (catalog) =>
      printLarge('export', () => exportCatalog(catalog, selection)),
    );
  }

  private async verdictOn(caller: Caller, command: Apply): Promise<Pick<Replies.Plan, 'findings' | 'refusal'>> {
    try {
      return { findings: [...(await this.dispatcher.submit(caller, { dryRun: true }, command)).decision.advisories] };
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'FORBIDDEN') throw error;
      const { code, message, issues } = error;
      // What would break is worth knowing before one decides to force it.
      const behind =
        code === 'DESTRUCTIVE_CHANGE' ? (await this.verdictOn(caller, { ...command, force: true })).findings : [];
      return { findings: [...issues, ...behind], refusal: { code, message } };
    }
  }

  /** Parsing, hashing and shape checks need no catalog, so they happen here, in slices, ahead of the writer. */
  private async read(
    caller: Caller,
    request: ApplyRequest,
    origin: Origin,
  ): Promise<{ command: Apply; message?: string }> {
    const { packageId, prune, force, move, expect } = request;
    const organizationId = scopeOf(caller, request);
    const input = await ownBundle(request.bundle);
    const message = isObject(input) && typeof input.message === 'string' ? input.message : undefined;
    const { entries, ...packages } = openBundle(
      this.ledger.catalog.types,
      message !== undefined && isObject(input) ? without(input, ['message']) : input,
    );
    const reader = new BundleReader(organizationId, origin);
    await inSlices(entries, (entry) => {
      heap.forWork.assertRoom();
      reader.add(entry);
    });
    const bundle: Bundle = { ...packages, items: reader.finish() };
    return {
      command: { kind: 'apply', bundle, organizationId, packageId, prune, force, move, expect },
      message: message ?? request.message,
    };
  }
}
