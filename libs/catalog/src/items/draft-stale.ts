import { describeItem, type ItemRef, type RawFinding, type Refusal, refuseItem } from '@metaledger/model';
import { predecessorOf } from '../renames/declared';
import { inPresentNames } from '../renames/earlier-names';
import type { Catalog } from '../state/catalog';
import type { Draft, Slot } from '../state/slot';

/** Publishing a draft must not overwrite a change that was made after the draft was started, nor use a name that has moved. */
export function draftStale(catalog: Catalog, { ref, draft }: Slot): Refusal | undefined {
  const message = draft && whyStale(catalog, ref, draft);
  return message === undefined ? undefined : refuseItem('METADATA_CONFLICT', 'draft-stale', ref, message, HINT);
}

/** A draft keeps its base when it is saved again, so its author hears of that before the publish. */
export function draftStillStale(
  catalog: Catalog,
  ref: ItemRef,
  draft: Pick<Draft, 'definition' | 'baseHash'>,
): RawFinding[] {
  const message = whyStale(catalog, ref, { ...draft, seq: Infinity });
  return message === undefined
    ? []
    : [{ rule: 'draft-stale', severity: 'warning', item: ref, path: '', message, hint: HINT }];
}

const HINT = 'Bring the draft up to date with its route /refresh, or publish with force to overwrite that change.';

function whyStale(
  catalog: Catalog,
  ref: ItemRef,
  { definition, baseHash, seq }: Pick<Draft, 'definition' | 'baseHash' | 'seq'>,
): string | undefined {
  if (baseHash !== predecessorOf(catalog, ref, definition)?.hash)
    return `The active ${describeItem(ref)} has changed since its draft was started.`;
  const present = inPresentNames(catalog, ref, definition, seq);
  const hasMoved = present.definition !== definition || present.lost.length > 0;
  return hasMoved
    ? `Something that the draft of the ${describeItem(ref)} names has been renamed since the draft was saved.`
    : undefined;
}
