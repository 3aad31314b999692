import { sameJson } from '@metaledger/json';
import {
  type Definition,
  itemKey,
  type ItemRef,
  parseItemKey,
  type PartRename,
  PARTS,
  Refusal,
} from '@metaledger/model';
import type { Renamed } from '../edits/proposal';
import { blockedAmong } from '../identity/moves';
import { type Rename, Renames, sourceKey, targetKey } from '../identity/renames';
import { hasRenamesSince, periodOf, renamesSince } from '../identity/renames-since';
import { EarlierNames, lostOnlyIn } from '../renames/earlier-names';
import { nameLost } from '../renames/name-replaced';
import type { Catalog } from '../state/catalog';
import { type Fact, UNSTAMPED } from '../state/event-kind';
import { extendedBy } from '../state/extensions';
import type { Steps } from '../state/steps';
import type { ChangeEvent, KeptRename } from './change-events';
import type { ChangeEdit, Resolution } from './change-request-state';
import type { ChangeRequest } from './change-requests';
import { PACKAGE } from './holdings';
import { factOfResolution, factsOfEdit } from './kept-edits';
import { factsKeeping, followKept } from './kept-renames';
import { renameStale, restorationStale } from './rename-stale';

/** A change request in the names that the catalog has now. Its events are in those of the day on which each was written. */
export interface CaughtUp {
  readonly request: ChangeRequest;
  /** Its own renames, over the live catalog. */
  readonly renamed: Renamed;
  /** The edits that cannot be given today's names, by their keys. They are left as they were written. */
  readonly stale: ReadonlyMap<string, Refusal>;
  /** The events that would put the new names on record. A command that edits the request starts with them. */
  readonly facts: readonly Fact<ChangeEvent>[];
}

export function* caughtUp(catalog: Catalog, stored: ChangeRequest): Steps<CaughtUp> {
  const kept = [...stored.renames.values()].flat();
  const stale = new Map<string, Refusal>();
  if (![...kept, ...stored.edits.values()].some(({ seq }) => hasRenamesSince(catalog, seq)))
    return { request: stored, renamed: yield* followKept(catalog, kept), stale, facts: [] };

  const outcomes = kept.map((rename) => ({ rename, present: presentRename(catalog, rename) }));
  const renames = outcomes.flatMap(({ present }) => (typeof present === 'string' ? [] : present));
  const gone = outcomes.find(({ present }) => present === 'gone')?.rename;
  const followed = yield* followKept(catalog, renames);
  const renamed = gone ? { ...followed, refusal: renameStale(gone) } : followed;

  const moved = new Map<string, ChangeEdit>();
  const namesFor = namesOfEdits(catalog, stored, renamed.after);
  for (const [key, edit] of stored.edits) {
    const present =
      hasRenamesSince(catalog, edit.seq) && edit.ref.type !== PACKAGE ? presentEdit(namesFor(edit), edit) : edit;
    if (present instanceof Refusal) stale.set(key, present);
    else if (present !== edit) moved.set(key, present);
    yield;
  }
  const moves = [...moved].map(([from, { ref }]) => ({ from, to: itemKey(ref) }));
  for (const { from } of blockedAmong(moves, ({ to }) => stored.edits.has(to))) {
    moved.delete(from);
    stale.set(from, restorationStale(parseItemKey(from)));
  }

  // A rename whose subject is gone stays as it is until somebody drops it.
  const facts = [...(gone ? [] : factsKeeping(stored, renames)), ...factsMoving(catalog, stored, moved)];
  const request = stored.copy();
  for (const { event, definition } of facts)
    request.evolve(event, definition, { ...UNSTAMPED, ts: stored.updatedAt, actor: stored.authors[0] ?? '' });
  return { request, renamed, stale, facts };
}

/** Two different new names for one thing are for a person to settle. */
function presentRename(catalog: Catalog, rename: KeptRename & { seq: number }): KeptRename | 'made' | 'gone' {
  const since = renamesSince(catalog, rename.seq, rename.organizationId);
  const subject = extendedBy(rename, catalog.slot(rename)?.active);
  const name = since.nameOf(rename) ?? rename.name;
  const from = rename.part
    ? since.find(subject ? earlierNameOf(since, subject) : rename, rename.part, rename.from)
    : name;
  if (from === rename.to) return 'made';
  return name === '' || (from ?? rename.from) !== rename.from ? 'gone' : { ...rename, name };
}

function earlierNameOf({ all }: Renames, ref: ItemRef): ItemRef {
  return {
    ...ref,
    name: all.find(({ type, part, to }) => !part && type === ref.type && to === ref.name)?.from ?? ref.name,
  };
}

/** An edit is written in the names that the request's own renames give, so only the other renames are followed. */
function namesOfEdits(catalog: Catalog, request: ChangeRequest, after: Catalog): (edit: ChangeEdit) => EarlierNames {
  const kept = new Renames(request.allRenames());
  const targets = new Set(kept.all.map(targetKey));
  const [byPeriod, byRenames] = [new Map<string, EarlierNames>(), new Map<string, EarlierNames>()];
  const namesAt = (seq: number, organizationId: string | undefined): EarlierNames => {
    const period = periodOf(catalog, seq, organizationId);
    if (!byPeriod.has(period))
      byPeriod.set(period, namesAfter(renamesSince(catalog, seq, organizationId).all, organizationId));
    return byPeriod.get(period) as EarlierNames;
  };
  // Edits of several periods are in the same names if only other organizations have renamed things between them.
  const namesAfter = (since: readonly Rename[], organizationId: string | undefined): EarlierNames => {
    const key = JSON.stringify([organizationId, since]);
    const others = since
      .filter((one) => kept.find(one, one.part, one.from) === undefined && !targets.has(sourceKey(one)))
      .map((one) => (one.part ? { ...one, name: kept.nameOf(one) ?? one.name } : one));
    const written = (ref: ItemRef): Definition | undefined => {
      const edit = request.edits.get(itemKey(ref));
      return edit && namesAt(edit.seq, organizationId) === names ? edit.own.definition : undefined;
    };
    const names: EarlierNames = byRenames.get(key) ?? new EarlierNames(after, others, organizationId, written);
    byRenames.set(key, names);
    return names;
  };
  return ({ seq, ref }) => namesAt(seq, ref.organizationId);
}

function presentEdit(names: EarlierNames, edit: ChangeEdit): ChangeEdit | Refusal {
  const [base, own] = [names.follow(edit.ref, edit.base.definition), names.follow(edit.ref, edit.own.definition)];
  const refusal = nameLost(edit.ref, lostOnlyIn(own, base));
  if (refusal) return refusal;
  const parts = [...(base.parts ?? []), ...(own.parts ?? [])];
  const resolutions = edit.resolutions.map((resolution) => presentResolution(resolution, parts));
  if (
    sameJson(resolutions, edit.resolutions) &&
    own.ref.name === edit.ref.name &&
    base.definition === edit.base.definition &&
    own.definition === edit.own.definition
  )
    return edit;
  return {
    ...edit,
    resolutions,
    ref: own.ref,
    base: { ...edit.base, definition: base.definition },
    own: { ...edit.own, definition: own.definition },
  };
}

/** One whose live value has a renamed name in it no longer fits, so its conflict is open again. */
function presentResolution(resolution: Resolution, parts: readonly PartRename[]): Resolution {
  const [key, name, ...rest] = resolution.path.split('.');
  const present = (from: unknown): unknown =>
    parts.find((one) => PARTS[one.part].key === key && one.from === from)?.to ?? from;
  if (name !== undefined) return { ...resolution, path: [key, present(name), ...rest].join('.') };
  return resolution.isOrder && Array.isArray(resolution.live)
    ? { ...resolution, live: resolution.live.map(present) }
    : resolution;
}

function factsMoving(
  catalog: Catalog,
  { id }: ChangeRequest,
  moved: ReadonlyMap<string, ChangeEdit>,
): Fact<ChangeEvent>[] {
  return [
    ...[...moved.keys()].map((key): Fact<ChangeEvent> => ({
      event: { event: 'ChangeItemDropped', ...id, ...parseItemKey(key) },
    })),
    ...[...moved.values()].flatMap((edit): Fact<ChangeEvent>[] => [
      ...factsOfEdit(id, edit, undefined),
      ...edit.resolutions.map((resolution) => factOfResolution(catalog, id, edit.ref, resolution)),
    ]),
  ];
}
