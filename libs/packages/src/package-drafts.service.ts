import { Injectable } from '@nestjs/common';
import { type Caller, type Catalog, draftsIn, isItemEvent, isUpgraded, usesOf } from '@metaledger/catalog';
import { addTo } from '@metaledger/json';
import { CommandBus, LiveCatalog, receiptOf } from '@metaledger/ledger';
import { type Finding, itemKey, type ItemRef, nameKey, refOf, Refusal } from '@metaledger/model';
import { scopeOf, type WriteOptions } from '@metaledger/requests';
import type { DraftsDiscarded, DraftsPublished } from './packages.replies';
import type { PackageName } from './packages.service';

/** A package's drafts in one scope, taken as one change. */
@Injectable()
export class PackageDraftsService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly bus: CommandBus,
  ) {}

  /** A refusal by the rules is an outcome here, not an error, and says which draft is to blame. */
  async publish(caller: Caller, request: WriteOptions & PackageName & { expect?: string }): Promise<DraftsPublished> {
    const { packageId, expect, dryRun } = request;
    const organizationId = scopeOf(caller, request);
    try {
      const receipt = await this.bus.attempt(caller, 'publishDrafts', request, () =>
        this.bus.submit(caller, request, { kind: 'publishDrafts', packageId, organizationId, expect }),
      );
      const published = receipt.decision.edits
        .filter((edit) => !isUpgraded(edit))
        .map(({ ref, definition }) => ({
          ...ref,
          version: definition?.hash ?? '',
        }));
      const outcome = published.length > 0 ? 'published' : 'nothing_to_publish';
      return {
        ...receiptOf(receipt, request),
        outcome,
        publishedCount: published.length,
        failedCount: 0,
        published,
        failed: [],
        commitId: receipt.commitId,
        plan: receipt.decision.result.plan,
      };
    } catch (error) {
      if (
        !(error instanceof Refusal) ||
        ['FORBIDDEN', 'APPROVAL_REQUIRED', 'RESOURCE_NOT_FOUND', 'INVALID_REQUEST'].includes(error.code)
      )
        throw error;
      const { catalog, seq } = this.live;
      const drafts = draftsIn(catalog, packageId).flatMap(({ ref }) =>
        ref.organizationId === organizationId ? [ref] : [],
      );
      const failed = blame(catalog, drafts, error);
      return {
        success: false,
        seq,
        ...(dryRun && { dryRun }),
        outcome: 'refused',
        publishedCount: 0,
        failedCount: failed.length,
        published: [],
        failed,
      };
    }
  }

  discard(caller: Caller, request: WriteOptions & PackageName & { expect?: string }): Promise<DraftsDiscarded> {
    return this.bus.attempt(caller, 'discardDrafts', request, async () => {
      const receipt = await this.bus.submit(caller, request, {
        kind: 'discardDrafts',
        packageId: request.packageId,
        expect: request.expect,
        organizationId: scopeOf(caller, request),
      });
      const discarded = receipt.decision.facts
        .map(({ event }) => event)
        .filter(isItemEvent)
        .map(refOf);
      return {
        ...receiptOf(receipt, request),
        discardedCount: discarded.length,
        discarded,
        plan: receipt.decision.result.plan,
      };
    });
  }
}

/** A finding goes to its own draft, or else to the drafts that its item depends on. */
function blame(
  catalog: Catalog,
  drafts: readonly ItemRef[],
  { code, message, issues }: Refusal,
): DraftsPublished['failed'] {
  const keys = new Set(drafts.map(itemKey));
  const blamed = new Map<string, Finding[]>();
  for (const issue of issues) {
    const culprits = keys.has(itemKey(issue.item)) ? [issue.item] : usesOf(catalog, issue.item);
    for (const key of new Set(culprits.map(nameKey))) addTo(blamed, key, issue);
  }
  const anyBlamed = drafts.some((ref) => blamed.has(nameKey(ref)));
  return drafts.map((ref) => {
    const own = anyBlamed ? blamed.get(nameKey(ref)) : [...issues];
    return own
      ? { ...ref, code, error: own[0]?.message ?? message, issues: own }
      : { ...ref, code: 'BATCH_ABORTED', error: 'Another draft of the package was refused.' };
  });
}
