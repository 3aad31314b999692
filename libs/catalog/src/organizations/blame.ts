import { describeItem, itemKey, itemRef, type ItemRef, type RawFinding } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import { usesOf } from '../findings/dependencies';
import type { Catalog } from '../state/catalog';

/** The organization's item that is the cause of a finding: its own item, or its copy of what the environment's item names. */
export function culpritOf(catalog: Catalog, { item, path, seenIn }: RawFinding): ItemRef | undefined {
  if (item.organizationId !== undefined) return item;
  if (seenIn === undefined) return undefined;
  return usesOf(catalog, { ...item, organizationId: seenIn })
    .filter((link) => link.path === path)
    .map(({ type, name }) => catalog.served(itemRef(type, name, seenIn))?.ref)
    .find((ref) => ref?.organizationId !== undefined);
}

export const WAY_OUT =
  "Send organizations=merge to merge this into the organizations' copies, and to set aside what would break of theirs.";

/** When an organization stands in the way of the environment, the finding points at its item, and says how to go on. */
export function blamingOrganizations(after: Catalog, edits: readonly ItemEdit[], errors: RawFinding[]): RawFinding[] {
  if (errors.length === 0 || edits.every(({ ref }) => ref.organizationId !== undefined)) return errors;
  const written = new Set(edits.filter(({ renaming }) => !renaming?.isAll).map(({ ref }) => itemKey(ref)));
  return errors.map((finding) => {
    const culprit = culpritOf(after, finding);
    if (!culprit || written.has(itemKey(culprit))) return finding;
    const blamed = { ...finding, hint: WAY_OUT, misspelling: undefined, isOrganizations: true };
    if (culprit === finding.item) return blamed;
    const message = `${finding.message} The environment's ${describeItem(finding.item)} needs that at ${finding.path}.`;
    return { ...blamed, item: culprit, path: '', range: undefined, message };
  });
}
