import { itemKey, itemRef, type RawFinding } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import { refusesUnder } from '../policy/policy';
import type { Catalog } from '../state/catalog';
import { asIfLive } from '../state/drafts';
import type { Steps } from '../state/steps';
import { findingsOf } from './findings-of';
import { type Impact, impactOf, standingFor } from './impact';
import { resolvingBy, viewpoint, type Viewpoint } from './viewpoint';

/**
 * Judges a draft as if it went live now. Only the rules marked for drafts refuse it, and not even those when it
 * would pass beside the other drafts. The rest is advice.
 */
export function* draftImpact(before: Catalog, { ref, definition }: ItemEdit): Steps<Impact> {
  const after = asIfLive(before, ref, definition);
  const { errors, advisories } = yield* impactOf(before, after, [ref]);
  if (errors.length === 0) return { errors, advisories };
  const isOwn = (finding: RawFinding): boolean => itemKey(finding.item) === itemKey(ref);
  const refuses = (finding: RawFinding): boolean => finding.refusesDraft === true && isOwn(finding);
  const wasStanding = standingFor(before, ref);
  const amongDrafts = findingsOf(after, ref, seeingDrafts(after, ref.organizationId));
  const unmet = new Set(amongDrafts.map(({ path }) => path));
  const advice = errors
    .filter((finding) => !refuses(finding))
    .map((finding) => ({ ...finding, metByDraft: isOwn(finding) && !unmet.has(finding.path) }));
  return {
    errors: (errors.some(refuses) ? amongDrafts : [])
      .filter((finding) => refuses(finding) && refusesUnder(after, finding) && !wasStanding(finding))
      .map((finding) => ({ ...finding, severity: 'error' })),
    advisories: [...advice, ...advisories],
  };
}

function seeingDrafts(catalog: Catalog, organizationId: string | undefined): Viewpoint {
  const served = viewpoint(catalog, organizationId);
  return resolvingBy(served, (type, name) => {
    const ref = itemRef(type, name);
    return (catalog.code.item(ref) ? undefined : catalog.slot(ref)?.draft?.definition) ?? served.resolve(type, name);
  });
}
