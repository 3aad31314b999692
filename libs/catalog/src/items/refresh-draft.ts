import { type Conflict, entriesOf, type JsonObject, mergeJson, own, type Side, valueAt } from '@metaledger/json';
import {
  assertItemSize,
  bodyErased,
  type Definition,
  describeItem,
  type ItemRef,
  Refusal,
  refusalFor,
  refuseItem,
  withPartsRenamed,
} from '@metaledger/model';
import { authorizeChange, type Requester } from '../access/caller';
import type { ItemEdit } from '../edits/item-edit';
import { type Precondition, preconditionFailed } from '../edits/precondition-failed';
import type { Gives, Proposal } from '../edits/proposal';
import { identify } from '../identity/identify';
import { predecessorOf } from '../renames/declared';
import { inPresentNames, lostOnlyIn } from '../renames/earlier-names';
import { nameLost } from '../renames/name-replaced';
import type { Catalog } from '../state/catalog';
import { draftPackageOf, type Slot } from '../state/slot';
import { draftStale } from './draft-stale';
import type { PastItem } from './restoration';
import { keepIfSame } from './save';

export interface RefreshDraft extends Precondition {
  kind: 'refreshDraft';
  ref: ItemRef;
  /** The body that the draft started from. */
  base?: PastItem;
  /** For each conflict, by its path, whose value is taken. */
  take?: Readonly<Record<string, 'draft' | 'live'>>;
}

/** Where the draft and the live item have each changed one value in their own way. */
export interface DraftConflict {
  path: string;
  base?: unknown;
  draft?: unknown;
  live?: unknown;
}

/** Merges into a draft what has happened to its item since, renames included. A dry run lists the conflicts that a command is refused for. */
export function proposeRefreshDraft(
  catalog: Catalog,
  command: RefreshDraft,
  { caller, dryRun }: Requester,
): Proposal & Gives<{ ref: ItemRef; definition: Definition; conflicts: DraftConflict[]; wasStale: boolean }> {
  const { ref: asked, take = {} } = command;
  authorizeChange(caller, asked, false, dryRun);
  const slot = catalog.slot(asked);
  if (!slot?.draft) throw new Refusal('NO_DRAFT', `The ${describeItem(asked)} has no draft.`);
  const { definition: written, copiedFrom, seq } = slot.draft;
  if (command.base?.definition?.isErased) throw bodyErased(asked, 'that its draft started from');

  const { ref: source = asked, definition: started, seq: startedAt = seq } = command.base ?? {};
  const [base, drafted] = [
    inPresentNames(catalog, source, started, startedAt),
    inPresentNames(catalog, asked, written, seq),
  ];
  const { ref, definition: draft = written } = drafted;
  const { renames } = identify(catalog, [{ ref, definition: draft }]);
  const live = predecessorOf(catalog, ref, draft);
  const asDrafted = (body: JsonObject | undefined): JsonObject | undefined =>
    body && {
      ...withPartsRenamed(
        body,
        renames.flatMap(({ part, from, to }) => (part ? { part, from, to } : [])),
      ),
      name: ref.name,
    };

  const conflicts: DraftConflict[] = [];
  const settle = ({ path, base: was, change, live: now }: Conflict): Side => {
    if (own(take, path) === undefined) conflicts.push({ path, base: was, draft: change, live: now });
    return own(take, path) === 'live' ? 'live' : 'change';
  };
  const body = live
    ? mergeJson(
        asDrafted(base.definition?.body),
        draft.body,
        asDrafted(withSetAside(live.body, base.definition?.body, catalog.slot(ref))),
        { settle },
      )
    : draft.body;
  const definition = keepIfSame(draft.withBody(body as JsonObject), written);
  assertItemSize(definition.text, `The merged draft of the ${describeItem(ref)}`);

  const hasMoved = ref.name !== asked.name;
  const isLevel = !hasMoved && definition === written && !draftStale(catalog, slot);
  const edit: ItemEdit = {
    ref,
    event: 'DraftSaved',
    definition,
    packageId: draftPackageOf(slot),
    copiedFrom: catalog.slot(ref)?.active ? catalog.slot(ref)?.copiedFrom : copiedFrom,
    cause: { kind: 'refreshed', baseHash: live?.hash },
  };
  const left: ItemEdit = {
    ref: asked,
    event: 'DraftDiscarded',
    packageId: draftPackageOf(slot),
    cause: { kind: 'deleted' },
  };
  return {
    edits: isLevel ? [] : hasMoved ? [edit, left] : [edit],
    conflict:
      preconditionFailed(command, asked, written) ??
      nameLost(asked, lostOnlyIn(drafted, base)) ??
      (hasMoved && catalog.slot(ref)?.draft ? hasDraft(ref) : undefined) ??
      (dryRun ? undefined : unsettled(ref, conflicts)),
    result: { ref, definition, conflicts, wasStale: !isLevel },
  };
}

const hasDraft = (ref: ItemRef): Refusal =>
  refuseItem(
    'RESOURCE_CONFLICT',
    'name-taken',
    ref,
    `The item is now the ${describeItem(ref)}, which has a draft of its own.`,
    'Publish or discard that draft first.',
  );

function unsettled(item: ItemRef, conflicts: readonly DraftConflict[]): Refusal | undefined {
  const message = 'The draft and the live item have each edited this in their own way.';
  const hint =
    'Say in "take" whether this path keeps the value of the "draft" or the "live" one. A dry run shows both.';
  return conflicts.length > 0
    ? refusalFor(
        'METADATA_CONFLICT',
        conflicts.map(({ path }) => ({ rule: 'merge-conflict', item, path, message, hint })),
      )
    : undefined;
}

/** Nobody has removed what an upgrade has set aside, so a draft keeps it. */
function withSetAside(live: JsonObject, base: JsonObject | undefined, slot: Slot | undefined): JsonObject {
  const body = { ...live };
  for (const part of slot?.setAside?.flatMap(({ parts = [] }) => parts) ?? []) {
    const [key = '', name = ''] = part.split('.');
    const [was, is] = [base?.[key], body[key]];
    const entry: unknown = Array.isArray(was)
      ? (entriesOf(was, key)?.get(name) ?? was[Number(name)])
      : valueAt(was, name);
    if (entry !== undefined)
      body[key] = Array.isArray(is) ? [...(is as unknown[]), entry] : { ...(is as JsonObject), [name]: entry };
  }
  return body;
}
