import type { Definition } from '../definition';
import type { ChangeId } from '../events/change-events';
import type { RawFinding } from '../finding';
import type { Change, Proposal } from '../gate/proposal';
import { viewpoint } from '../gate/viewpoint';
import { itemKey, type ItemRef, itemRef, quote } from '../item-ref';
import { LIMITS } from '../limits';
import type { Renames } from '../renames/renames';
import { isRenamed, mentionsOf } from '../renames/rewrite';
import { scriptsIn } from '../renames/scripts';
import type { Catalog } from '../state/catalog';
import { draftSlots } from '../state/members';
import type { Steps } from '../steps';

/** Warns of what a rename leaves as it is, and that seems to use an old name: scripts, drafts and open changes. */
export function* notRewritten(catalog: Catalog, renames: Renames, changes: readonly Change[]): Steps<RawFinding[]> {
  const findings: RawFinding[] = [];
  const warn = (item: ItemRef, path: string, subject: string, name: string | undefined, hint: string): void => {
    if (name === undefined || findings.length >= LIMITS.findings) return;
    const message = `${subject} seems to use the old name ${quote(name)}, and is not rewritten.`;
    findings.push({ rule: 'not-rewritten', severity: 'warning', item, path, message, hint });
  };
  const usedBy = (ref: ItemRef, definition: Definition | undefined): string | undefined => {
    if (renames.nameOf(ref) !== undefined) return ref.name;
    const mentions = definition ? mentionsOf(viewpoint(catalog, ref.organizationId), renames, definition) : [];
    return (mentions.find(isRenamed) ?? renames.partsOf(ref, definition?.body ?? {})[0])?.from;
  };
  const reaches = (organizationId: string | undefined): boolean => scopes.has(undefined) || scopes.has(organizationId);
  const scopes = new Set(renames.all.map(({ organizationId }) => organizationId));
  const oldNames = new Set(renames.all.map(({ from }) => from));
  const changed = new Map(changes.map((change) => [itemKey(change.ref), change]));

  const stored = catalog.slots().filter(({ ref }) => !changed.has(itemKey(ref)));
  const bodies = [...changes, ...catalog.code.items, ...stored.map(({ ref, active }) => ({ ref, definition: active }))];
  for (const { ref, definition } of bodies) {
    if (!definition || ref.type === 'datasource' || !reaches(ref.organizationId)) continue;
    for (const [path, words] of scriptsIn(definition))
      warn(
        ref,
        path,
        'This script',
        words.find((word) => oldNames.has(word)),
        'Check it, and edit it by hand.',
      );
    yield;
  }
  for (const { ref, active } of stored)
    if (active && reaches(ref.organizationId) && catalog.code.item(ref))
      warn(ref, '', 'The stored item that code hides', usedBy(ref, active), 'Delete it, or edit it once it is served.');
  for (const { ref, draft } of draftSlots(catalog)) {
    if (reaches(ref.organizationId) && changed.get(itemKey(ref))?.event !== 'ItemPublished')
      warn(ref, '', 'Its draft', usedBy(ref, draft?.definition), 'Edit the draft, or discard it.');
    yield;
  }
  for (const request of catalog.openChangeRequests()) {
    const { change, changeOrganizationId } = request.id;
    if (!reaches(changeOrganizationId)) continue;
    let name = request.allRenames().find((one) => renames.nameOf(one) ?? renames.find(one, one.part, one.from))?.from;
    for (const { ref, own } of request.edits.values()) {
      name ??= usedBy(ref, own.definition);
      yield;
    }
    warn(
      itemRef('change', change, changeOrganizationId),
      '',
      'This open change',
      name,
      'Its review will show what to edit.',
    );
  }
  return findings;
}

/** A change request is no bystander of its own renames. */
export const besideOwnChange = (proposal: Proposal, { change, changeOrganizationId }: ChangeId): Proposal => ({
  ...proposal,
  warnings: proposal.warnings?.filter(
    ({ item }) => itemKey(item) !== itemKey(itemRef('change', change, changeOrganizationId)),
  ),
});
