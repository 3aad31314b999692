import { type CatalogEvent, type ChangeId, changesActive, isItemEvent } from '@metaledger/catalog';
import type { ItemRef } from '@metaledger/model';
import type { CommitEntry } from '../commit';
import { type ControlFilter, controlKeys, controlsOf } from './controls';
import { Postings } from './postings';
import { matching, type Span } from './sorted';

export interface CommitFilter extends Span, ControlFilter {
  actor?: string;
  type?: string;
  name?: string;
  packageId?: string;
  /** Only commits that changed active items of `packageId`. */
  activeOnly?: boolean;
  /** Only commits that this organization may see. */
  organizationId?: string;
}

const ENVIRONMENT = '';

/** Finds commits by who made them, what they name, and how they passed the controls. */
export class CommitPostings {
  private readonly actor = new Postings();
  private readonly type = new Postings();
  private readonly name = new Postings();
  private readonly package = new Postings();
  private readonly packageActive = new Postings();
  private readonly scope = new Postings();
  private readonly control = new Postings();

  add(header: CommitEntry['header']): void {
    const { seq, actor, force, override, events } = header;
    this.actor.add(actor, seq);
    let isControlled = force ?? override ?? false;
    for (const event of events) {
      this.addEvent(event, seq);
      isControlled ||= 'change' in event;
    }
    if (!isControlled) return;
    const controls = controlsOf(header);
    const keys = [controls, ...controls.approvers.map((approver) => ({ approver }))].flatMap(controlKeys);
    for (const key of keys) this.control.add(key, seq);
  }

  /** The commits that may match, of those `among` some if that is given. One that changed several items can match on two of them, so readers check. */
  find(filter: CommitFilter, among?: readonly number[]): Generator<number> {
    const { actor, type, name, packageId, activeOnly, organizationId } = filter;
    const lists = [
      among !== undefined && among,
      actor !== undefined && this.actor.get(actor),
      type !== undefined && this.type.get(type),
      name !== undefined && this.name.get(name),
      packageId !== undefined && (activeOnly ? this.packageActive : this.package).get(packageId),
      ...controlKeys(filter).map((key) => this.control.get(key)),
    ];
    const scopes =
      organizationId === undefined ? undefined : [this.scope.get(ENVIRONMENT), this.scope.get(organizationId)];
    return matching(
      filter,
      lists.filter((list) => list !== false),
      scopes,
    );
  }

  /** Any event can be found by its item, its package and its organization, as far as it names them. */
  private addEvent(
    event: CatalogEvent & Partial<ItemRef & ChangeId & { packageId: string; fromPackageId: string }>,
    seq: number,
  ): void {
    const { type, name, organizationId = ENVIRONMENT, change, changeOrganizationId = ENVIRONMENT } = event;
    const { packageId, fromPackageId } = event;
    if (type !== undefined && name !== undefined) {
      this.type.add(type, seq);
      this.name.add(name, seq);
    }
    if (change !== undefined) this.scope.add(changeOrganizationId, seq);
    if (change === undefined || type !== undefined) this.scope.add(organizationId, seq);
    if (fromPackageId !== undefined) {
      this.package.add(fromPackageId, seq);
      this.packageActive.add(fromPackageId, seq);
    }
    if (packageId === undefined) return;
    this.package.add(packageId, seq);
    if (isItemEvent(event) && changesActive(event)) this.packageActive.add(packageId, seq);
  }
}
