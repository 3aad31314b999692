import {
  assertItemSize,
  describeItem,
  type Identities,
  itemKey,
  type ItemRef,
  ownerRenamed,
  type RawFinding,
  refOf,
  refusalFor,
} from '@metaledger/model';
import { rehearse } from '../edits/facts';
import type { Cause, ItemEdit } from '../edits/item-edit';
import type { Renamed } from '../edits/proposal';
import { dependantsOf } from '../findings/impact';
import { ownViewpoint } from '../findings/viewpoint';
import { isRenamedInCode } from '../identity/code-renames';
import { itemNames, partNames, wholeOf } from '../identity/identities';
import { type NewNames, type Rename, Renames } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import { copiesOf } from '../state/own-items';
import type { Slot } from '../state/slot';
import type { Steps } from '../state/steps';
import { dependantsInCode, renamesCode } from './dependant-in-code';
import { impliedRenames } from './implied';
import { replacedBy } from './name-replaced';
import { type MayReplace, newNameTaken, TakenByOrganizations } from './new-name-taken';
import { inNewNames } from './new-names';
import { fieldOfShadowed, followedBy } from './shadowed';

const RENAMED: Cause = { kind: 'renamed' };

/** Works out the new body of everything that is renamed, and of every stored item that names it. */
export function* follow(
  catalog: Catalog,
  asked: readonly Rename[],
  mayReplace: MayReplace = () => false,
): Steps<Renamed> {
  const renames = new Renames([...asked, ...impliedRenames(catalog, asked)]);
  if (asked.length === 0) return { asked, renames, replaced: renames, edits: [], after: catalog };

  const [left, written, coded] = [new Map<string, ItemEdit>(), new Map<string, ItemEdit>(), [] as RawFinding[]];
  for (const ref of yield* touchedBy(catalog, renames)) {
    coded.push(...dependantsInCode(catalog, renames, ref));
    const [slot, followed] = [catalog.slot(ref), followedBy(catalog, renames, ref)];
    const edit = slot && followed && rewritten(catalog, followed, slot);
    if (edit) written.set(itemKey(edit.ref), edit);
    if (edit?.renaming?.source) left.set(itemKey(ref), departure(edit.renaming.source, edit.ref.name));
    yield;
  }

  const isStored = (rename: Rename): boolean => !isRenamedInCode(catalog, rename);
  const edits = new Map([...left, ...written]);
  const readOnly = asked.map((rename) => (isStored(rename) ? renamesCode(catalog, rename) : undefined)).find(Boolean);
  const taken = newNameTaken(catalog, renames, mayReplace);
  const inCode = coded.length > 0 ? refusalFor('ITEM_IN_USE', coded) : undefined;
  // An upgrade can lift a clash with organizations, so that must hide no other refusal.
  const refusal =
    readOnly ??
    asked.map(ownerRenamed).find(Boolean) ??
    fieldOfShadowed(catalog, renames) ??
    (taken instanceof TakenByOrganizations ? (inCode ?? taken) : (taken ?? inCode));
  const after = yield* rehearse(catalog, [...edits.values()]);
  const replaced = refusal ? new Renames([]) : replacedBy(catalog, renames);
  return { asked, renames, replaced, edits: [...edits.values()], after, refusal };
}

/** What is renamed, and whatever may name it. */
export function* touchedBy(catalog: Catalog, renames: Renames): Steps<ItemRef[]> {
  const subjects = new Map(renames.all.map((rename) => [itemKey(rename), refOf(rename)]));
  const [touched, asked] = [new Map<string, ItemRef>(), new Set<string>()];
  for (const subject of subjects.values()) {
    const { organizationId } = subject;
    for (const ref of [...copiesOf(catalog, subject), ...dependantsOf(catalog, subject, asked)])
      if ((organizationId ?? ref.organizationId) === ref.organizationId) touched.set(itemKey(ref), ref);
    yield;
  }
  return [...touched.values()];
}

function rewritten(catalog: Catalog, renames: NewNames, slot: Slot): ItemEdit | undefined {
  const { ref, active, packageId } = slot;
  const name = renames.nameOf(ref) ?? ref.name;
  const [source, target] = [name === ref.name ? undefined : slot, { ...ref, name }];
  const identity = source && itemNames(catalog, ref).of(ref.name);
  // A deleted item is renamed by a rollback, which then restores it.
  if (!active)
    return (
      source && {
        ref: target,
        event: 'ItemDeleted',
        packageId,
        cause: RENAMED,
        renaming: { source },
        identities: { identity },
      }
    );

  const { definition, parts, pinned } = inNewNames(
    ownViewpoint(catalog, ref.organizationId),
    renames,
    ref,
    active,
    slot.pinned,
  );
  if (definition.hash === active.hash && parts.length === 0) return undefined;
  assertItemSize(definition.text, `With the new name, the ${describeItem(ref)}`);

  let identities: Identities | undefined = source && { identity };
  for (const { part, from, to } of parts) {
    const own = partNames(catalog, wholeOf(catalog, ref, active), part).of(from);
    identities = { ...identities, [part]: { ...identities?.[part], [to]: own } };
  }
  const renaming = { source, was: active, parts: parts.length > 0 ? parts : undefined, pinned, isAll: true };
  return { ref: target, event: 'ItemSaved', definition, packageId, cause: RENAMED, renaming, identities };
}

const departure = ({ ref, packageId }: Slot, to: string): ItemEdit => ({
  ref,
  event: 'ItemDeleted',
  packageId,
  cause: RENAMED,
  renaming: { to, isAll: true },
});
