import { Injectable } from '@nestjs/common';
import {
  accessChangesOfMerge,
  boundTo,
  type Caller,
  type Catalog,
  type ChangeId,
  type ChangeRequest,
  decidesAccess,
  DECIDING_TYPES,
  hasRenamesSince,
  type Merge,
  mergeOf,
  PACKAGE,
  requireChangeRequest,
  reviewOf,
} from '@metaledger/catalog';
import { CatalogHistory, CommandBus, DirectEditFinder, LiveCatalog } from '@metaledger/ledger';
import { Pacer, ReadQueue } from '@metaledger/platform';
import { type AccessKeys, listedAccess, visibleTo } from '@metaledger/requests';
import { SecretLog } from '@metaledger/secrets';
import { summaryOf, viewOf } from './change-view';
import type * as Replies from './changes.replies';

/** A review of more items than this, or of a rename, waits for its turn. */
const FEW_ITEMS = 100;

/** Works out what a change request would do at the head, or what it did when it ended. */
@Injectable()
export class ReviewsService {
  private readonly large = new ReadQueue(1);

  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly bus: CommandBus,
    private readonly secrets: SecretLog,
    private readonly directEdits: DirectEditFinder,
  ) {}

  async review(caller: Caller, id: ChangeId): Promise<Replies.Change> {
    await this.live.sync();
    const work = (): Promise<Replies.Change> => {
      const request = requireChangeRequest(this.live.catalog, id);
      return request.ending ? this.ofEnded(caller, request) : this.ofOpen(caller, request);
    };
    const { itemCount, renames } = requireChangeRequest(this.live.catalog, id);
    return itemCount > FEW_ITEMS || renames.size > 0 ? this.large.run(work) : work();
  }

  /** It runs beside the writer, so that a long review holds up no command. A merge is judged again in any case. */
  private async ofOpen(caller: Caller, { id }: ChangeRequest): Promise<Replies.Change> {
    const directEdits = await this.directEdits.ofChange(this.history, id);
    const { review, decision } = await this.secrets.asking((holdsSecret) =>
      new Pacer().run(reviewOf(this.live.catalog, id, { caller, dryRun: true, holdsSecret }, directEdits)),
    );
    const advice = decision ? await this.bus.adviceOn(caller, decision) : [];

    const access = await listedAccess(caller, accessChangesOfMerge(review.request, review));
    return { ...(await viewOf(caller, { ...review, findings: [...review.findings, ...advice] })), ...access };
  }

  private async ofEnded(caller: Caller, ended: ChangeRequest): Promise<Replies.Change> {
    const { request, seq } = await this.history.changes.beforeEnding(ended.id, this.live.catalog.types);
    const refs = [...request.edits.values()].map(({ ref }) => ref);
    const mergeOver = (catalog: Catalog): Promise<Merge> => new Pacer().run(mergeOf(catalog, request));
    const few = await this.history.catalogWith(seq - 1, refs);
    // Any item may be a dependant of a rename, or on the way of a reference that is rewritten.
    const hasRenames =
      request.renames.size > 0 || [...request.edits.values()].some((edit) => hasRenamesSince(few, edit.seq));
    const merge = await (hasRenames ? this.history.withCatalogAt(seq - 1, undefined, mergeOver) : mergeOver(few));
    const view = await viewOf(caller, { ...merge, request, findings: [], isRefused: true, missingApprovals: 0 });
    const touchesAccess = ended.status === 'merged' && refs.some((ref) => decidesAccess(ref) || ref.type === PACKAGE);
    const accessOver = async (catalog: Catalog): Promise<AccessKeys> =>
      listedAccess(caller, accessChangesOfMerge(request, await mergeOver(catalog)));
    return {
      ...view,
      ...(touchesAccess
        ? await this.history.withCatalogAt(seq - 1, hasRenames ? undefined : DECIDING_TYPES, accessOver)
        : { access: [] }),
      ...summaryOf(ended),
      endedAtSeq: seq,
      organizations: ended.ending?.organizations?.filter(visibleTo(caller, boundTo(caller))),
    };
  }
}
