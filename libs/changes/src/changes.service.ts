import { Injectable } from '@nestjs/common';
import {
  type Caller,
  type ChangeId,
  type ChangeRequest,
  changeRequestOf,
  changeRequestsOf,
  ChangeRequestState,
  type Command,
  demand,
  PACKAGE,
  targetKey,
} from '@metaledger/catalog';
import type { Side } from '@metaledger/json';
import {
  CommandBus,
  DirectEditFinder,
  LiveCatalog,
  type Receipt,
  receiptOf,
  type Submission,
} from '@metaledger/ledger';
import { itemKey, itemRef, type ItemRef } from '@metaledger/model';
import {
  changeIdOf,
  type ChangeName,
  itemActions,
  type ItemName,
  type Page,
  pageOf,
  type Scope,
  scopeOf,
  type WriteOptions,
} from '@metaledger/requests';
import { summaryOf, viewOf } from './change-view';
import type * as Replies from './changes.replies';
import { ReviewsService } from './reviews.service';

type Write = Omit<WriteOptions, 'change'> & ChangeName;

/** An item of a change request. It is in the change's organization unless it says otherwise. */
type OnItem = Write & { item: ItemName & Scope };

/** Change requests. To edit one, give its name as `change` to a save, a delete, a rollback, a revert or an apply. */
@Injectable()
export class ChangesService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly reviews: ReviewsService,
    private readonly bus: CommandBus,
    private readonly directEdits: DirectEditFinder,
  ) {}

  /** Newest first: an organization's own, or from the environment everybody's. */
  list(caller: Caller, request: Scope & Page & { status?: ChangeRequest['status'] } = {}): Replies.Changes {
    demand(caller, 'history');
    const organizationId = scopeOf(caller, request);
    const all = changeRequestsOf(this.live.catalog)
      .filter(({ id }) => (organizationId ?? id.changeOrganizationId) === id.changeOrganizationId)
      .filter(({ status }) => (request.status ?? status) === status)
      .reverse();
    const limit = Math.min(request.limit ?? PAGE.usual, PAGE.largest);
    return { changes: pageOf(all, { ...request, limit }).map(summaryOf), total: all.length };
  }

  async get(caller: Caller, request: ChangeName): Promise<Replies.Change> {
    demand(caller, 'history');
    return this.reviews.review(caller, changeIdOf(caller, request));
  }

  async open(caller: Caller, request: Write & { title?: string; description?: string }): Promise<Replies.ChangeOpened> {
    const { title, description } = request;
    const receipt = await this.submit(caller, request, 'openChange', (id) => ({
      kind: 'openChange',
      id,
      title,
      description,
    }));
    const opened = new ChangeRequestState(changeIdOf(caller, request), { ts: receipt.ts, actor: caller.name });
    opened.about = { title, description };
    const view = await viewOf(caller, {
      request: opened,
      renamed: { edits: [] },
      merged: [],
      findings: [],
      isRefused: false,
      missingApprovals: 0,
    });
    return { ...view, ...receiptOf(receipt, request) };
  }

  /** The message is kept as a body, so it is not also the commit's. */
  comment(caller: Caller, { message, ...request }: Write & { message: string }): Promise<Replies.ChangeUpdated> {
    return this.update(caller, request, 'commentOnChange', (id) => ({ kind: 'commentOnChange', id, message }));
  }

  approve(caller: Caller, { message, digest, ...request }: Write & { digest: string }): Promise<Replies.ChangeUpdated> {
    return this.update(caller, request, 'approveChange', (id) => ({ kind: 'approveChange', id, digest, message }));
  }

  resolve(
    caller: Caller,
    request: OnItem & { path?: string; take: Side; seen?: unknown },
  ): Promise<Replies.ChangeUpdated> {
    const { path = '', take, seen, item } = request;
    return this.update(caller, request, 'resolveConflict', (id) => ({
      kind: 'resolveConflict',
      id,
      ref: this.refIn(id, item),
      path,
      take,
      seen,
    }));
  }

  drop(caller: Caller, request: OnItem): Promise<Replies.ChangeUpdated> {
    return this.update(caller, request, 'dropFromChange', (id) => ({
      kind: 'dropFromChange',
      id,
      ref: this.refIn(id, request.item),
    }));
  }

  async merge(caller: Caller, request: Write & { digest?: string }): Promise<Replies.ChangeMerged> {
    const { digest } = request;
    const receipt = await this.submit(caller, request, 'mergeChange', (id) => async (history) => ({
      kind: 'mergeChange',
      id,
      digest,
      directEdits: await this.directEdits.ofChange(history, id),
    }));
    return {
      ...receiptOf(receipt, request),
      commitId: receipt.commitId,
      changes: itemActions(receipt.decision),
    };
  }

  close(caller: Caller, request: Write): Promise<Replies.ChangeUpdated> {
    return this.update(caller, request, 'closeChange', (id) => ({ kind: 'closeChange', id }));
  }

  /** An organization's change may also hold the environment's item of a name. */
  private refIn(id: ChangeId, { type: spelling, name, organizationId }: OnItem['item']): ItemRef {
    const { catalog } = this.live;
    const type = spelling === PACKAGE ? PACKAGE : catalog.types.require(spelling).name;
    const [own, shared] = [itemRef(type, name, organizationId ?? id.changeOrganizationId), itemRef(type, name)];
    const request = changeRequestOf(catalog, id);
    const renamed = request?.allRenames().flatMap((rename) => [itemKey(rename), targetKey(rename)]) ?? [];
    const holds = (ref: ItemRef): boolean =>
      request?.edits.has(itemKey(ref)) === true || renamed.includes(itemKey(ref));
    return organizationId === undefined && !holds(own) && holds(shared) ? shared : own;
  }

  private async update(...args: Parameters<ChangesService['submit']>): Promise<Replies.ChangeUpdated> {
    return receiptOf(await this.submit(...args), args[1]);
  }

  private submit(
    caller: Caller,
    request: Write,
    kind: Command['kind'],
    commandFor: (id: ChangeId) => Submission['command'],
  ): Promise<Receipt> {
    return this.bus.attempt(caller, kind, request, () =>
      this.bus.submit(caller, { ...request, change: undefined }, commandFor(changeIdOf(caller, request))),
    );
  }
}

const PAGE = { usual: 100, largest: 1000 };
