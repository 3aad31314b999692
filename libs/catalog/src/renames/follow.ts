import type { RawFinding } from '../finding';
import { rehearse } from '../gate/facts';
import { dependantsOf } from '../gate/impact';
import { refusalFor } from '../gate/present';
import type { Change, Renamed } from '../gate/proposal';
import { viewpoint } from '../gate/viewpoint';
import { assertItemSize } from '../input/plain-json';
import { describeItem, itemKey, type ItemRef, refOf } from '../item-ref';
import { own } from '../json/json';
import { copiesOf } from '../reads/diagnostics';
import { dependantsInCode, renamesCode } from '../rules/dependant-in-code';
import { replacedBy } from '../rules/name-replaced';
import { type MayReplace, newNameTaken, TakenByOrganizations } from '../rules/new-name-taken';
import { ownerRenamed } from '../rules/owner-field';
import type { Catalog } from '../state/catalog';
import { isRenamedInCode } from '../state/code-renames';
import { extendedBy } from '../state/extensions';
import type { Slot } from '../state/slot';
import { storageRefOf } from '../state/storage';
import type { Steps } from '../steps';
import { assignStorage } from './assign-storage';
import { DEFAULTS } from './defaults';
import { impliedRenames } from './implied';
import { withPartsRenamed } from './parts';
import { withPins } from './pins';
import { type Rename, Renames } from './renames';
import { mentionsOf, withMentionsRenamed } from './rewrite';
import { fieldOfShadowed, followedBy } from './shadowed';

/** Works out the new body of everything that is renamed, and of every stored item that names it. */
export function* follow(
  catalog: Catalog,
  asked: readonly Rename[],
  mayReplace: MayReplace = () => false,
): Steps<Renamed> {
  const renames = new Renames([...asked, ...impliedRenames(catalog, asked)]);
  if (asked.length === 0) return { asked, renames, replaced: renames, changes: [], after: catalog };

  const [left, written, coded] = [new Map<string, Change>(), new Map<string, Change>(), [] as RawFinding[]];
  for (const ref of yield* touchedBy(catalog, renames)) {
    coded.push(...dependantsInCode(catalog, renames, ref));
    const [slot, followed] = [catalog.slot(ref), followedBy(catalog, renames, ref)];
    const change = slot && followed && rewritten(catalog, followed, slot);
    if (change) written.set(itemKey(change.ref), change);
    if (change?.renaming?.source) left.set(itemKey(ref), departure(change.renaming.source, change.ref.name));
    yield;
  }

  // What code has renamed has its storage already.
  const isStored = (rename: Rename): boolean => !isRenamedInCode(catalog, rename);
  const changes = new Map([...left, ...written]);
  for (const { ref, storage } of assignStorage(catalog, renames.all.filter(isStored), 'runtime')) {
    const carrier =
      changes.get(itemKey(ref))?.ref.type === 'object' ? undefined : extensionRenamedIn(catalog, changes, ref);
    if (carrier) changes.set(itemKey(carrier.ref), { ...carrier, storage, storageRef: ref });
    else changes.set(itemKey(ref), { ...(changes.get(itemKey(ref)) ?? asItIs(catalog, ref)), storage });
  }
  const readOnly = asked.map((rename) => (isStored(rename) ? renamesCode(catalog, rename) : undefined)).find(Boolean);
  const taken = newNameTaken(catalog, renames, mayReplace);
  const inCode = coded.length > 0 ? refusalFor('ITEM_IN_USE', coded) : undefined;
  // An upgrade can lift a clash with organizations, so that must hide no other refusal.
  const refusal =
    readOnly ??
    asked.map(ownerRenamed).find(Boolean) ??
    fieldOfShadowed(catalog, renames) ??
    (taken instanceof TakenByOrganizations ? (inCode ?? taken) : (taken ?? inCode));
  const after = yield* rehearse(catalog, changes.values());
  const replaced = refusal ? new Renames([]) : replacedBy(catalog, renames);
  return { asked, renames, replaced, changes: [...changes.values()], after, refusal };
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

/** The change of an extension whose renamed fields are noted under `storageRef`. Its object need not be writable. */
function extensionRenamedIn(catalog: Catalog, changes: Map<string, Change>, storageRef: ItemRef): Change | undefined {
  return [...changes.values()].find(({ ref, renaming }) => {
    const object = renaming?.parts && extendedBy(ref, renaming.was);
    return object && itemKey(storageRefOf(catalog, object)) === itemKey(storageRef);
  });
}

function rewritten(catalog: Catalog, renames: Renames, slot: Slot): Change | undefined {
  const { ref, active, packageId } = slot;
  const name = renames.nameOf(ref) ?? ref.name;
  const [source, target] = [name === ref.name ? undefined : slot, { ...ref, name }];
  // A deleted item is renamed by a rollback, which then restores it.
  if (!active) return source && { ref: target, event: 'ItemDeleted', packageId, renaming: { source } };

  const view = viewpoint(catalog, ref.organizationId);
  const [mentions, parts] = [mentionsOf(view, renames, active), renames.partsOf(ref, active.body)];
  if (!source && mentions.length === 0 && parts.length === 0) return undefined;
  const after = { ...withPartsRenamed(withMentionsRenamed(active.body, mentions), parts), name };
  const defaults = active.wellFormed ? own(DEFAULTS, ref.type) : undefined;
  const { body: unpinned = after, pins = [] } = defaults?.({ before: active.body, after, view, renames }) ?? {};
  const { body, pinned } = withPins(unpinned, pins, slot.pinned);

  const definition = active.withBody(body);
  if (definition.hash === active.hash && parts.length === 0) return undefined;
  assertItemSize(definition.text, `With the new name, the ${describeItem(ref)}`);
  const renaming = { source, was: active, parts: parts.length > 0 ? parts : undefined, pinned, isAll: true };
  return { ref: target, event: 'ItemSaved', definition, packageId, move: true, renaming };
}

const departure = ({ ref, packageId }: Slot, to: string): Change => ({
  ref,
  event: 'ItemDeleted',
  packageId,
  move: true,
  renaming: { to, isAll: true },
});

function asItIs(catalog: Catalog, ref: ItemRef): Change {
  const { active: definition, packageId } = catalog.slot(ref) ?? {};
  return { ref, event: definition ? 'ItemSaved' : 'ItemDeleted', definition, packageId };
}
