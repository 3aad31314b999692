import { Injectable } from '@nestjs/common';
import {
  authorizeChange,
  boundTo,
  type Caller,
  Catalog,
  type Decision,
  type Publish,
  type Rebase,
  type RefreshDraft,
  type RenameItem,
  type Rollback,
  type Save,
} from '@metaledger/catalog';
import { isObject } from '@metaledger/json';
import { CommandBus, receiptOf, type Submission } from '@metaledger/ledger';
import { assertNameFor, itemRef, type ItemRef, PART_KINDS, type PartKind, readItem, Refusal } from '@metaledger/model';
import {
  differencesOf,
  isTrial,
  itemActions,
  ItemDifference,
  type ItemWrite,
  ownJson,
  pairsOf,
  scopeOf,
  visibleTo,
} from '@metaledger/requests';
import type { Refreshed, Removed, Renamed, Saved } from './metadata.replies';

export interface SaveRequest extends ItemWrite {
  /** The definition, or its JSON as bytes. */
  body: unknown;
  draft?: boolean;
  packageId?: string;
  move?: boolean;
}

/** Without `field`, `measure` or `dimension`, the item itself is renamed. */
export interface RenameRequest extends ItemWrite, Partial<Record<PartKind, string>> {
  to: string;
}

/** The commands on one item. */
@Injectable()
export class ItemCommandsService {
  constructor(
    private readonly catalog: Catalog,
    private readonly bus: CommandBus,
  ) {}

  save(caller: Caller, request: SaveRequest): Promise<Saved> {
    const { draft = false, packageId, move, ifMatch, createOnly } = request;
    const kind = draft ? 'saveDraft' : 'save';
    return this.write(caller, kind, request, draft ? 'Saved a draft of' : 'Saved', (ref) => {
      const definition = readItem(this.catalog.types.require(ref.type), ref.name, ownJson(request.body));
      definition.analyse();
      return { kind, ref, definition, packageId, move, ifMatch, createOnly };
    });
  }

  publish(caller: Caller, request: ItemWrite): Promise<Saved> {
    const { ifMatch, createOnly } = request;
    const kind = 'publish';
    return this.write(caller, kind, request, 'Published', (ref) => ({ kind, ref, ifMatch, createOnly }));
  }

  async rollback(caller: Caller, request: ItemWrite & { toVersion: number }): Promise<Saved> {
    const { toVersion, ifMatch, createOnly } = request;
    const saved = await this.write(
      caller,
      'rollback',
      request,
      `Restored version ${toVersion} of`,
      (ref) => async (history) => {
        const lineage = history.lineageOf(ref);
        const [oldest, newest] = [lineage[0], lineage.at(-1)];
        const versions = oldest && newest && ([oldest.first, newest.last] as const);
        return {
          kind: 'rollback',
          ref,
          toVersion,
          past: await history.itemAtVersion(lineage, toVersion),
          versions,
          ifMatch,
          createOnly,
        };
      },
    );
    return { ...saved, restoredFromVersion: toVersion };
  }

  /** Where the organization and the environment have both changed a path, the organization's value stays. */
  rebase(caller: Caller, request: ItemWrite): Promise<Saved> {
    const { ifMatch, createOnly } = request;
    return this.write(caller, 'rebase', request, 'Rebased', (ref) => async (history) => {
      const slot = this.catalog.slot(ref);
      return { kind: 'rebase', ref, bases: await history.basesOf(slot ? [slot] : []), ifMatch, createOnly };
    });
  }

  /** Merges into a draft what has happened to its item since. `take` settles conflicts, which a dry run lists. */
  refresh(caller: Caller, request: ItemWrite & Pick<RefreshDraft, 'take'>): Promise<Refreshed> {
    const { take, ifMatch, createOnly } = request;
    return this.bus.attempt(caller, 'refreshDraft', request, async () => {
      const ref = this.target(caller, request, false);
      if (
        take !== undefined &&
        !(isObject(take) && Object.values(take).every((side) => ['draft', 'live'].includes(side)))
      )
        throw new Refusal('INVALID_REQUEST', '"take" maps the path of each conflict to "draft" or "live".');
      const receipt = await this.bus.submit(caller, request, async (history): Promise<RefreshDraft> => ({
        kind: 'refreshDraft',
        ref,
        base: await history.baseOfDraft(ref),
        take,
        ifMatch,
        createOnly,
      }));
      const { ref: present, definition, conflicts, wasStale } = receipt.decision.result;
      return {
        ...receiptOf(receipt, request),
        wasStale,
        name: present.name,
        version: definition.hash,
        ...structuredClone({ item: definition.body, conflicts }),
      };
    });
  }

  /** One commit, which also rewrites every stored dependant. */
  rename(caller: Caller, request: RenameRequest): Promise<Renamed> {
    const { to, ifMatch, createOnly } = request;
    return this.bus.attempt(caller, 'rename', request, async () => {
      const ref = this.target(caller, request, true);
      const receipt = await this.bus.submit(caller, request, {
        kind: 'rename',
        ref,
        part: partIn(request),
        to,
        ifMatch,
        createOnly,
      });
      const visible = visibleTo(caller, boundTo(caller));
      return {
        ...receiptOf(receipt, request),
        commitId: receipt.commitId,
        changes: itemActions(receipt.decision).filter(visible),
        edits: request.dryRun ? await rewrittenBy(caller, receipt.decision) : undefined,
      };
    });
  }

  /** With `draft`, it discards the draft and leaves the active body. */
  delete(caller: Caller, request: ItemWrite & { draft?: boolean; packageId?: string }): Promise<Removed> {
    const { draft = false, packageId, ifMatch, createOnly } = request;
    const kind = draft ? 'discard' : 'delete';
    return this.bus.attempt(caller, kind, request, async () => {
      const ref = this.target(caller, request, !draft);
      const receipt = await this.bus.submit(caller, request, { kind, ref, packageId, ifMatch, createOnly });
      const reset = receipt.decision.effects.length > 0;
      return {
        ...receiptOf(receipt, request),
        reset,
        message: summary(draft ? 'Discarded the draft of' : 'Deleted', ref, reset, request),
      };
    });
  }

  private write(
    caller: Caller,
    kind: string,
    request: ItemWrite,
    verb: string,
    commandFor: (ref: ItemRef) => Submission<Save | Publish | Rollback | Rebase>['command'],
  ): Promise<Saved> {
    const isDraft = kind === 'saveDraft';
    return this.bus.attempt(caller, kind, request, async () => {
      const ref = this.target(caller, request, !isDraft);
      const receipt = await this.bus.submit(caller, request, commandFor(ref));
      const { effects, result } = receipt.decision;
      const version = result?.hash ?? '';
      const message = summary(verb, ref, effects.length > 0, request);
      const edits = request.dryRun ? await rewrittenBy(caller, receipt.decision) : [];
      return {
        version,
        state: isDraft || request.change !== undefined ? 'draft' : 'active',
        message,
        ...(edits.length > 0 && { edits }),
        ...receiptOf(receipt, request),
      };
    });
  }

  /** The gate checks the role too. Doing so here puts it before the type, the name and the body. */
  private target(caller: Caller, request: ItemWrite, live: boolean): ItemRef {
    const { types } = this.catalog;
    const ref = itemRef(types.find(request.type)?.name ?? request.type, request.name, scopeOf(caller, request));
    authorizeChange(caller, ref, live, isTrial(request));
    assertNameFor(types.require(ref.type), ref.name);
    return ref;
  }
}

/** What the renames in a command would change in each item. */
function rewrittenBy(caller: Caller, { edits }: Decision): Promise<ItemDifference[]> {
  const visible = visibleTo(caller, boundTo(caller));
  return differencesOf(
    edits.filter(({ ref, renaming }) => renaming?.was && visible(ref)).flatMap((edit) => pairsOf(edit)),
  );
}

function partIn(request: RenameRequest): RenameItem['part'] {
  const [part, other] = PART_KINDS.flatMap((kind) =>
    request[kind] === undefined ? [] : { kind, name: request[kind] },
  );
  if (other) throw new Refusal('INVALID_REQUEST', 'Give one of "field", "measure" and "dimension" at most.');
  return part;
}

function summary(verb: string, { type, name }: ItemRef, changed: boolean, { dryRun, change }: ItemWrite): string {
  const place = change === undefined ? '' : ` in the change ${change}`;
  if (!changed) return `Nothing to change for ${type} ${name}.`;
  return dryRun
    ? `This would be accepted for ${type} ${name}. Nothing was written.`
    : `${verb} ${type} ${name}${place}.`;
}
