import {
  addTo,
  type Caller,
  type Catalog,
  draftsIn,
  type Finding,
  isItemEvent,
  itemKey,
  type ItemRef,
  nameKey,
  refOf,
  Refusal,
  usesOf,
} from '@metaledger/catalog';
import type { Ledger } from '@metaledger/ledger';
import { scopeOf } from '../access';
import { type Dispatcher, receiptOf } from '../dispatcher';
import type { DraftsDiscarded, DraftsPublished } from '../replies';
import type { WriteOptions } from '../requests';
import type { PackageName } from './packages';

/** A package's drafts in one scope, taken as one change. */
export class PackageDrafts {
  constructor(
    private readonly ledger: Ledger,
    private readonly dispatcher: Dispatcher,
  ) {}

  /** A refusal by the rules is an outcome here, not an error, and says which draft is to blame. */
  async publish(caller: Caller, request: WriteOptions & PackageName & { force?: boolean }): Promise<DraftsPublished> {
    const { packageId, force, dryRun } = request;
    const organizationId = scopeOf(caller, request);
    try {
      const receipt = await this.dispatcher.attempt(caller, 'publishDrafts', request, () =>
        this.dispatcher.submit(caller, request, { kind: 'publishDrafts', packageId, organizationId, force }),
      );
      const published = receipt.decision.proposal.changes.map(({ ref, definition }) => ({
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
      };
    } catch (error) {
      if (!(error instanceof Refusal) || ['FORBIDDEN', 'RESOURCE_NOT_FOUND', 'INVALID_REQUEST'].includes(error.code))
        throw error;
      const { catalog, seq } = this.ledger;
      const drafts = draftsIn(catalog, packageId)
        .map(({ ref }) => ref)
        .filter((ref) => ref.organizationId === organizationId);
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

  discard(caller: Caller, request: WriteOptions & PackageName): Promise<DraftsDiscarded> {
    return this.dispatcher.attempt(caller, 'discardDrafts', request, async () => {
      const receipt = await this.dispatcher.submit(caller, request, {
        kind: 'discardDrafts',
        packageId: request.packageId,
        organizationId: scopeOf(caller, request),
      });
      const discarded = receipt.decision.facts
        .map(({ event }) => event)
        .filter(isItemEvent)
        .map(refOf);
      return { ...receiptOf(receipt, request), discardedCount: discarded.length, discarded };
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
