import { Injectable } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { Catalog } from '@metaledger/catalog';
import { ChangesService } from '@metaledger/changes';
import { quote, valueAt } from '@metaledger/json';
import { ItemCommandsService, ItemsService } from '@metaledger/metadata';
import type { Removed } from '@metaledger/metadata/metadata.replies';
import { describeItem, type ObjectBody, Refusal, sourceOf } from '@metaledger/model';
import type { Agent } from './agent';
import { brief } from './findings';
import { edited } from './named-paths';
import { pageOfLists } from './pages';
import { urlOfChange } from './reading-tools';
import type { Input } from './tools';

/** The item may be edited on another node between a patch's read and its save. */
const PATCH_TRIES = 20;

@Injectable()
export class WritingTools {
  /** Agents call tools side by side, so patches take turns. */
  private readonly patching = new Mutex();

  constructor(
    private readonly catalog: Catalog,
    private readonly items: ItemsService,
    private readonly commands: ItemCommandsService,
    private readonly changes: ChangesService,
  ) {}

  async open(agent: Agent, { name: change, ...about }: Input<'open_change'>): Promise<object> {
    await this.changes.open(agent.caller, { ...agent.scope, ...about, change });
    return { change, url: urlOfChange(agent, change) };
  }

  async save({ caller, scope }: Agent, { package: packageId, ...input }: Input<'save_item'>): Promise<object> {
    this.assertNoDatasource(input.type);
    return outcome(await this.commands.save(caller, { ...scope, ...input, packageId }));
  }

  async patch({ caller, scope }: Agent, { edits, ...input }: Input<'patch_item'>): Promise<object> {
    this.assertNoDatasource(input.type);
    const request = { ...scope, ...input };
    const patch = async (): Promise<object> => {
      const { type, item, version } = await this.items.get(caller, request);
      const body = edits.reduce<unknown>((value, edit) => edited(value, edit), item);
      if (type === 'object') this.assertExtensionsUntouched(item as ObjectBody, body);
      return outcome(await this.commands.save(caller, { ...request, body, ifMatch: [version] }));
    };
    for (let tries = 1; ; tries++) {
      try {
        return await this.patching.runExclusive(patch);
      } catch (error) {
        if (!(error instanceof Refusal) || error.code !== 'METADATA_CONFLICT' || tries === PATCH_TRIES) throw error;
      }
    }
  }

  async delete({ caller, scope }: Agent, input: Input<'delete_item'>): Promise<object> {
    this.assertNoDatasource(input.type);
    const removed = await this.commands.delete(caller, { ...scope, ...input });
    if (!removed.reset) throw new Refusal('RESOURCE_NOT_FOUND', `There is no ${describeItem(input)} here to delete.`);
    return outcome(removed);
  }

  async rename({ caller, scope }: Agent, input: Input<'rename'>): Promise<object> {
    this.assertNoDatasource(input.type);
    const { advisories, changes } = await this.commands.rename(caller, { ...scope, ...input });
    return outcome({ message: `Renamed in the change ${input.change}.`, advisories }, { items: changes });
  }

  /** A read has the extensions' fields, but a save of the object cannot change them. */
  private assertExtensionsUntouched(object: ObjectBody, body: unknown): void {
    const inCode = this.catalog.code.extensionsOf(object.name);
    for (const [field, before] of Object.entries(object.fields)) {
      if (valueAt(valueAt(body, 'fields'), field) === before) continue;
      const extension =
        sourceOf(object, field)?.extension ??
        inCode.find(({ definition }) => valueAt(definition.body.fields, field))?.ref.name;
      if (extension === undefined) continue;
      const message = `The field ${quote(field)} comes from the object_extension ${quote(extension)}. Edit it there.`;
      throw new Refusal('INVALID_REQUEST', message);
    }
  }

  /** The agent's roles would be refused too, but with advice to use an admin's token. */
  private assertNoDatasource(type: string): void {
    if (this.catalog.types.find(type)?.name === 'datasource')
      throw new Refusal('FORBIDDEN', 'No tool changes a datasource, since it holds secrets. Ask a person to do that.');
  }
}

/** A change takes an edit that leaves something broken, since a later edit may mend it. */
function outcome(
  { message, advisories = [] }: Pick<Removed, 'message' | 'advisories'>,
  more: Record<string, unknown[]> = {},
): object {
  const errors = advisories.filter(({ severity }) => severity === 'error').length;
  const { nextOffset, ...lists } = pageOfLists({ findings: advisories.map(brief), ...more });
  const notes = [
    errors > 0 && 'The change cannot be accepted until the errors among the findings are mended.',
    nextOffset !== undefined && 'review_change lists the rest.',
  ];
  return { message: [message, ...notes].filter(Boolean).join(' '), ...lists };
}
