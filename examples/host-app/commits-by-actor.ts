import { type HostProjection, MetaledgerProjection, type ProjectedCommit } from 'metaledger';

/** A projection in memory. It is built again at each boot, and `/ready` waits for that. */
@MetaledgerProjection()
export class CommitsByActor implements HostProjection {
  readonly name = 'commits-by-actor';
  readonly counts = new Map<string, number>();

  apply({ actor }: ProjectedCommit): void {
    this.counts.set(actor, (this.counts.get(actor) ?? 0) + 1);
  }

  reset(): void {
    this.counts.clear();
  }
}
