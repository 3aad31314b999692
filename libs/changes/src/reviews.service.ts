import { Injectable } from '@nestjs/common';
import { type Caller, type ChangeId, type ChangeRequest, mergeEdits, Refusal } from '@metaledger/catalog';
import { Pacer } from '@metaledger/common';
import { CatalogHistory, CommandBus, LiveCatalog } from '@metaledger/ledger';
import { summaryOf, viewOf } from './change-view';
import type * as Replies from './changes.replies';

/** Works out what a change request would do at the head, or what it did when it ended. */
@Injectable()
export class ReviewsService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly history: CatalogHistory,
    private readonly bus: CommandBus,
  ) {}

  async review(caller: Caller, id: ChangeId): Promise<Replies.Change> {
    try {
      const { review, advisories } = (await this.bus.submit(caller, { dryRun: true }, { kind: 'reviewChange', id }))
        .decision;
      if (!review) throw new Error('A review was decided without its result.');
      return await viewOf(caller, { ...review, findings: [...review.findings, ...advisories] });
    } catch (error) {
      const ended = this.live.catalog.changeRequest(id);
      if (error instanceof Refusal && ended?.ending) return this.ofEnded(caller, ended);
      throw error;
    }
  }

  private async ofEnded(caller: Caller, ended: ChangeRequest): Promise<Replies.Change> {
    const { request, seq } = await this.history.changes.beforeEnding(ended.id, this.live.catalog.types);
    const refs = [...request.edits.values()].map(({ ref }) => ref);
    const merged = await new Pacer().run(mergeEdits(await this.history.catalogWith(seq - 1, refs), request));
    const view = await viewOf(caller, { request, merged, findings: [], isRefused: true, missingApprovals: 0 });
    return { ...view, ...summaryOf(ended), endedAtSeq: seq };
  }
}
