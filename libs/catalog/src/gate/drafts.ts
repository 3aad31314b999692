import type { Definition } from '../definition';
import { isError, type RawFinding } from '../finding';
import { itemKey, type ItemRef, itemRef } from '../item-ref';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../steps';
import { findingsOf } from './findings-of';
import { type Impact, impactOf, standingFor } from './impact';
import type { Change } from './proposal';
import { resolvingBy, viewpoint, type Viewpoint } from './viewpoint';

/**
 * Judges a draft as if it went live now. Only the rules marked for drafts refuse it, and not even those when it
 * would pass beside the other drafts. The rest is advice.
 */
export function* draftImpact(before: Catalog, { ref, definition }: Change): Steps<Impact> {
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
  const counts = (finding: RawFinding): boolean => isError(finding) || after.policy.refuse.includes(finding.rule);
  return {
    errors: (errors.some(refuses) ? amongDrafts : [])
      .filter((finding) => refuses(finding) && counts(finding) && !wasStanding(finding))
      .map((finding) => ({ ...finding, severity: 'error' })),
    advisories: [...advice, ...advisories],
  };
}

export function asIfLive(catalog: Catalog, ref: ItemRef, definition: Definition | undefined): Catalog {
  const fork = catalog.fork();
  fork.put({ version: 0, activeVersion: 0, ...catalog.slot(ref), ref, active: definition });
  return fork;
}

function seeingDrafts(catalog: Catalog, organizationId: string | undefined): Viewpoint {
  const served = viewpoint(catalog, organizationId);
  return resolvingBy(served, (type, name) => {
    const ref = itemRef(type, name);
    return (catalog.code.item(ref) ? undefined : catalog.slot(ref)?.draft?.definition) ?? served.resolve(type, name);
  });
}
