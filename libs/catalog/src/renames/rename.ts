import { didYouMean, type JsonObject, quote } from '@metaledger/json';
import {
  assertNameFor,
  describeItem,
  isItemName,
  type ItemRef,
  LIMITS,
  type MetadataType,
  ownerRenamed,
  type PartKind,
  PARTS,
  partsIn,
  refOf,
  Refusal,
  refuseItem,
} from '@metaledger/model';
import { authorizeChange, type Requester } from '../access/caller';
import { codeDefinedReadOnly } from '../code/code-defined-read-only';
import { type Precondition, preconditionFailed } from '../edits/precondition-failed';
import type { Proposal } from '../edits/proposal';
import { isFollowable } from '../identity/code-renames';
import { absent } from '../identity/present-name';
import { describeRenamed, itemRename, type Rename } from '../identity/renames';
import { notPerOrganization } from '../organizations/not-per-organization';
import { follow } from '../renames/follow';
import { proposalOf } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import { containersYielding } from '../state/containers';
import { isShadowedObject, ownItem } from '../state/own-items';
import type { Steps } from '../state/steps';
import { TakenByOrganizations } from './new-name-taken';

export interface RenameItem extends Precondition {
  kind: 'rename';
  ref: ItemRef;
  /** Without it, the item itself is renamed. */
  part?: { kind: PartKind; name: string };
  to: string;
}

export function* proposeRename(
  catalog: Catalog,
  command: RenameItem,
  { caller, dryRun, copyBases }: Requester,
): Steps<Proposal> {
  const { ref, part, to } = command;
  authorizeChange(caller, ref, true, dryRun);
  const rename: Rename = part
    ? { ...holderOf(catalog, ref, part.name), part: part.kind, from: part.name, to }
    : itemRename(ref, to);
  if (rename.part) assertPartName(catalog.types.forStored(ref.type), rename.part, to);
  else assertNameFor(catalog.types.forStored(ref.type), to);
  if (!isFollowable(catalog, rename)) throw ownerRenamed(rename) ?? nothingToRename(catalog, rename);

  const renamed = yield* follow(catalog, rename.from === to ? [] : [rename]);
  const conflict = preconditionFailed(command, ref, catalog.served(ref)?.base);
  // The gate would meet a taken name first as one that cannot be written.
  if (renamed.refusal && !(renamed.refusal instanceof TakenByOrganizations && copyBases))
    throw conflict ?? renamed.refusal;
  return yield* proposalOf(catalog, renamed, { conflict });
}

/** An object's field may be written in one of this scope's stored extensions. */
function holderOf(catalog: Catalog, ref: ItemRef, part: string): ItemRef {
  const has = (body: JsonObject | undefined): boolean => partsIn(body, 'field').has(part);
  if (ref.type !== 'object' || (!isShadowedObject(catalog, ref) && has(ownItem(catalog, ref)?.body))) return ref;
  const own = catalog.extensionsOf(ref).filter((one) => one.ref.organizationId === ref.organizationId);
  return own.find(({ body }) => has(body))?.ref ?? ref;
}

function assertPartName(type: MetadataType, part: PartKind, to: string): void {
  if (!type.parts?.includes(part))
    throw new Refusal('INVALID_REQUEST', `Only the type ${PARTS[part].type} has a ${part} to rename.`);
  if (!isItemName(to) || to.includes('.'))
    throw new Refusal(
      'INVALID_REQUEST',
      `${quote(to)} is not a valid name for a ${part}. Use lower snake case, ${LIMITS.nameLength} characters at most.`,
    );
}

function nothingToRename(catalog: Catalog, rename: Rename): Refusal {
  const [ref, served] = [refOf(rename), catalog.served(rename)];
  const [container] = containersYielding(catalog, ref);
  if (!served && container) {
    const message = `The ${describeItem(ref)} is an entry of the container ${quote(container.ref.name)}.`;
    return (
      codeDefinedReadOnly(catalog, ref) ??
      refuseItem('RESOURCE_CONFLICT', 'name-taken', ref, message, 'Change its key there.')
    );
  }
  if (!served) return absent(catalog, ref, `There is no ${describeItem(ref)}.`);
  if (served.ref.organizationId !== ref.organizationId)
    return (
      notPerOrganization(catalog, ref) ??
      new Refusal('RESOURCE_NOT_FOUND', `There is no ${describeItem(ref)}. The one that it sees is the environment's.`)
    );
  const names = rename.part ? partsIn(served.definition.body, rename.part).keys() : [];
  return new Refusal('RESOURCE_NOT_FOUND', `There is no ${describeRenamed(rename)}.${didYouMean(rename.from, names)}`);
}
