import { type Flaw, identityOf, isError, type RawFinding } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import type { Staged } from '../edits/trial';
import { nameReplaced } from '../renames/name-replaced';
import type { Catalog } from '../state/catalog';

/** What the edits would put out of reach. `force` lifts the errors among them, and not the warnings. */
export function lossesOf({ renamed, effective, proposal, purpose }: Staged): RawFinding[] {
  const counts = (loss: Flaw): boolean => proposal.losses !== undefined || !isError(loss);
  const ofEdits = effective.flatMap((edit) => {
    const losses = lossesIn(renamed, edit);
    if (purpose.kind !== 'edit' || losses.length === 0) return losses;
    const real = new Set(lossesIn(purpose.live, edit).map(identityOf));
    return losses.filter((loss) => real.has(identityOf(loss)));
  });
  return [...ofEdits, ...(proposal.renamed?.replaced.all ?? []).map(nameReplaced)].filter(counts);
}

function lossesIn(catalog: Catalog, { ref, definition, event, cause }: ItemEdit): RawFinding[] {
  if (definition?.wellFormed === false) return [];
  const active = catalog.slot(ref)?.active;
  if (event === 'DraftDiscarded' || !active?.type.losses || !active.wellFormed || catalog.code.item(ref)) return [];
  const { code } = catalog;
  const isAskedFor = cause.kind === 'upgraded' || (!definition && cause.kind === 'deleted');
  return active.type
    .losses(code.extend(active).body, definition && code.extend(definition).body)
    .filter((loss) => !isAskedFor || !isError(loss))
    .map((loss) => ({ ...loss, item: ref }));
}
