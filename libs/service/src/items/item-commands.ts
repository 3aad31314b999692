import { assertNameFor, authorizeChange, type Caller, type ItemRef, itemRef, readItem } from '@metaledger/catalog';
import type { Ledger, Submission } from '@metaledger/ledger';
import { scopeOf } from '../access';
import { type Dispatcher, receiptOf } from '../dispatcher';
import { ownJson } from '../json-input';
import type { Removed, Saved } from '../replies';
import type { ItemWrite } from '../requests';

export interface SaveRequest extends ItemWrite {
  /** The definition, or its JSON as bytes. */
  body: unknown;
  draft?: boolean;
  packageId?: string;
  force?: boolean;
  move?: boolean;
}

/** The commands on one item. */
export class ItemCommands {
  constructor(
    private readonly ledger: Ledger,
    private readonly dispatcher: Dispatcher,
  ) {}

  save(caller: Caller, request: SaveRequest): Promise<Saved> {
    const { draft = false, packageId, force, move, ifMatch, createOnly } = request;
    const kind = draft ? 'saveDraft' : 'save';
    return this.write(caller, kind, request, draft ? 'Saved a draft of' : 'Saved', (ref) => {
      const definition = readItem(this.ledger.catalog.types.require(ref.type), ref.name, ownJson(request.body));
      definition.analyse();
      return { kind, ref, definition, packageId, force, move, ifMatch, createOnly };
    });
  }

  publish(caller: Caller, request: ItemWrite & { force?: boolean }): Promise<Saved> {
    const { force, ifMatch, createOnly } = request;
    return this.write(caller, 'publish', request, 'Published', (ref) => ({
      kind: 'publish',
      ref,
      force,
      ifMatch,
      createOnly,
    }));
  }

  async rollback(caller: Caller, request: ItemWrite & { toVersion: number }): Promise<Saved> {
    const { toVersion, ifMatch, createOnly } = request;
    const saved = await this.write(
      caller,
      'rollback',
      request,
      `Restored version ${toVersion} of`,
      (ref) => async (past) => ({
        kind: 'rollback',
        ref,
        toVersion,
        definition: await past.bodyOf(ref, toVersion),
        deleted: await past.deletedBodyOf(ref),
        ifMatch,
        createOnly,
      }),
    );
    return { ...saved, restoredFromVersion: toVersion };
  }

  /** With `draft`, it discards the draft and leaves the active body. */
  delete(caller: Caller, request: ItemWrite & { draft?: boolean; packageId?: string }): Promise<Removed> {
    const { draft = false, packageId, ifMatch, createOnly } = request;
    const kind = draft ? 'discard' : 'delete';
    return this.dispatcher.attempt(caller, kind, request, async () => {
      const ref = this.target(caller, request, !draft);
      const receipt = await this.dispatcher.submit(caller, request, { kind, ref, packageId, ifMatch, createOnly });
      const reset = receipt.decision.facts.length > 0;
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
    commandFor: (ref: ItemRef) => Submission['command'],
  ): Promise<Saved> {
    const isDraft = kind === 'saveDraft';
    return this.dispatcher.attempt(caller, kind, request, async () => {
      const ref = this.target(caller, request, !isDraft);
      const receipt = await this.dispatcher.submit(caller, request, commandFor(ref));
      const { facts, proposal } = receipt.decision;
      const version = proposal.changes[0]?.definition?.hash ?? '';
      // Adding keys after a spread is slow enough to show in the rate of saves.
      return Object.assign(receiptOf(receipt, request), {
        version,
        state: isDraft ? 'draft' : 'active',
        message: summary(verb, ref, facts.length > 0, request),
      } as const);
    });
  }

  /** The gate checks the role too. Doing so here puts it before the type, the name and the body. */
  private target(caller: Caller, request: ItemWrite, live: boolean): ItemRef {
    const { types } = this.ledger.catalog;
    const ref = itemRef(types.find(request.type)?.name ?? request.type, request.name, scopeOf(caller, request));
    authorizeChange(caller, ref, live, request.dryRun ?? false);
    assertNameFor(types.require(ref.type), ref.name);
    return ref;
  }
}

function summary(verb: string, { type, name }: ItemRef, changed: boolean, { dryRun }: ItemWrite): string {
  if (!changed) return `Nothing to change for ${type} ${name}.`;
  return dryRun ? `This would be accepted for ${type} ${name}. Nothing was written.` : `${verb} ${type} ${name}.`;
}
