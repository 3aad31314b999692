import {
  CatalogState,
  type ChangeId,
  changeKey,
  type ChangeRequest,
  Code,
  evolve,
  kindOf,
  requireChangeRequest,
} from '@metaledger/catalog';
import type { TypeRegistry } from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import { factOf } from '../commit';
import type { CommitReader } from './commit-reader';
import type { HistoryIndex } from './history-index';

/** The lives of change requests, as the log has them. */
export class ChangeHistory {
  constructor(
    private readonly index: HistoryIndex,
    private readonly reader: CommitReader,
  ) {}

  /** For a boot. Of a change request that has ended, only its opening is read. */
  async rebuild(catalog: CatalogState): Promise<void> {
    const trails = [...this.index.changeTrails.values()];
    await this.replay(
      catalog,
      trails.flatMap(({ seqs, ending }) => (ending ? seqs.slice(0, 1) : seqs)),
    );
    for (const { ending } of trails) if (ending) evolve(catalog, { event: ending.event }, ending);
  }

  /** A change request that has ended, as it was just before, and the commit that ended it. */
  async beforeEnding(id: ChangeId, types: TypeRegistry): Promise<{ request: ChangeRequest; seq: number }> {
    const { seqs = [], ending } = this.index.changeTrails.get(changeKey(id)) ?? {};
    const catalog = new CatalogState(types, new Code());
    await this.replay(catalog, seqs);
    return { request: requireChangeRequest(catalog, id), seq: ending?.seq ?? 0 };
  }

  private replay(catalog: CatalogState, seqs: readonly number[]): Promise<void> {
    return this.reader.eachOpened(seqs, ({ commit, bodies }) =>
      inSlices(commit.events, (event) => {
        if (kindOf(event).replay === 'open') evolve(catalog, factOf(catalog.types, event, bodies), commit);
      }),
    );
  }
}
