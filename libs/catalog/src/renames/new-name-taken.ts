import { nameAt, quote } from '@metaledger/json';
import {
  describeItem,
  EXTENSION,
  type ItemRef,
  partsIn,
  refOf,
  Refusal,
  refuseItem,
  sharedRef,
  SYSTEM_FIELDS,
} from '@metaledger/model';
import { isRenamedInCode } from '../identity/code-renames';
import { partNames, wholeOf } from '../identity/identities';
import { describeRenamed, type Rename, type Renames, targetKey } from '../identity/renames';
import { WAY_OUT } from '../organizations/blame';
import type { Catalog } from '../state/catalog';
import { containersYielding } from '../state/containers';
import { copiesOf, ownItem } from '../state/own-items';

/** Whether a command lets a rename take its name from `holder`, or from one of its parts. */
export type MayReplace = (holder: ItemRef, rename: Rename) => boolean;

/** A new name must be free in every organization that the rename reaches, and no name can become two. */
export function newNameTaken(catalog: Catalog, renames: Renames, mayReplace: MayReplace): Refusal | undefined {
  const targets = new Set<string>();
  const inOrganizations: { ref: ItemRef; rename: Rename; refusal: Refusal }[] = [];
  let replaces = false;
  for (const rename of renames.all) {
    if (isRenamedInCode(catalog, rename)) continue;
    const refuse = (why: string, hint: string): Refusal =>
      refuseItem(
        'RESOURCE_CONFLICT',
        'name-taken',
        refOf(rename),
        `The ${describeRenamed(rename)} cannot be renamed to ${quote(rename.to)}: ${why}.`,
        hint,
      );
    const other = renames.find(rename, rename.part, rename.from);
    if (other !== rename.to) return refuse(`it is also renamed to ${quote(other ?? '')}`, 'Keep one "renamedFrom".');
    for (const ref of holdersOfNewName(catalog, renames, rename)) {
      if (mayReplace(ref, rename)) replaces = true;
      else if (ref.organizationId === rename.organizationId || rename.organizationId !== undefined)
        return refuse(`${describeHolder(rename, ref)} has that name`, USE_ANOTHER);
      else
        inOrganizations.push({
          ref,
          rename,
          refusal:
            inOrganizations[0]?.refusal ??
            refuse(`${describeHolder(rename, ref)} has that name`, `Use another name. ${WAY_OUT}`),
        });
    }
    if (targets.has(targetKey(rename)))
      return refuse(`${describeHolder(rename, sharedRef(rename))} would take that name`, USE_ANOTHER);
    targets.add(targetKey(rename));
  }
  const [first] = inOrganizations;
  return first && (replaces ? first.refusal : new TakenByOrganizations(first.refusal, inOrganizations));
}

const USE_ANOTHER = 'Use another, or free it first.';

const describeHolder = ({ part }: Rename, holder: ItemRef): string =>
  part
    ? `another ${part}${holder.organizationId ? ` in the ${describeItem(holder)}` : ''}`
    : `the ${describeItem(holder)}`;

export const holdersOfNewName = (catalog: Catalog, renames: Renames, rename: Rename): ItemRef[] =>
  isRenamedInCode(catalog, rename) ? [] : (rename.part ? holderOfPart : holderOfName)(catalog, renames, rename);

function holderOfName(catalog: Catalog, renames: Renames, rename: Rename): ItemRef[] {
  if (!copiesOf(catalog, refOf(rename)).some((ref) => catalog.slot(ref)?.active)) return [];
  return copiesOf(catalog, { ...refOf(rename), name: rename.to }).flatMap((ref) => {
    const slot = catalog.slot(ref);
    // A draft that an earlier rename left behind does not hold the name against that item's return.
    const isLeftBehind = slot?.renamedTo !== undefined && slot.version === slot.activeVersion;
    const drafted = slot?.draft && !isLeftBehind ? ref : undefined;
    const served = ref.type === EXTENSION && !ownItem(catalog, ref) ? undefined : catalog.served(ref);
    const holder = served?.ref ?? containersYielding(catalog, ref)[0]?.ref ?? drafted;
    const isOwnDraft = holder === drafted && nameAt(slot?.draft?.definition.body, 'renamedFrom') === rename.from;
    return holder && !isOwnDraft && renames.nameOf({ ...holder, name: ref.name }) === undefined ? [holder] : [];
  });
}

function holderOfPart(catalog: Catalog, renames: Renames, rename: Rename): ItemRef[] {
  const { part = 'field', to } = rename;
  return copiesOf(catalog, refOf(rename)).filter((ref) => {
    const has = partsIn(catalog.served(ref)?.definition.body, part).has(to);
    // A field that was renamed away from a system field's name may return to it.
    const isSystem =
      part === 'field' &&
      SYSTEM_FIELDS.includes(to) &&
      partNames(catalog, wholeOf(catalog, ref, undefined), part).at(rename.from) !== to;
    return (has || isSystem) && renames.find(ref, part, to) === undefined;
  });
}

/** Something cannot come back under a name that an item has which the command leaves alone. */
export const nameHeld = (holder: Rename): Refusal =>
  refuseItem(
    'RESOURCE_CONFLICT',
    'name-taken',
    refOf(holder),
    `The ${describeRenamed(holder)} has a name that another would take back.`,
    'Rename it first.',
  );

/** Only organizations' items hold the new names, so an upgrade can set them aside. */
export class TakenByOrganizations extends Refusal {
  constructor(
    { code, message, issues }: Refusal,
    readonly holders: readonly { ref: ItemRef; rename: Rename }[],
  ) {
    super(code, message, issues);
  }
}
