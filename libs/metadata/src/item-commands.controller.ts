import { Delete, Post, Put } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  bytesBody,
  type Call,
  Conditional,
  EditQuery,
  GATE_ERRORS,
  Input,
  jsonBody,
  Operation,
  Requires,
  Returns,
} from '@metaledger/http';
import { ForceDto, MessageDto, UpgradeQuery, WriteQuery } from '@metaledger/http/dto';
import { type ItemName, json } from '@metaledger/requests';
import { ErasureService } from './erasure.service';
import { ItemCommandsService } from './item-commands.service';
import { DeleteQuery, EraseDto, EraseQuery, RefreshDto, RenameDto, RollbackItemDto, SaveQuery } from './metadata.dto';
import * as Replies from './metadata.replies';

const NOTE = { label: 'Note', fields: { title: { type: 'text', label: 'Title' } } };

@ApiController('Item commands', 'meta/:type/:name')
export class ItemCommandsController {
  constructor(
    private readonly commands: ItemCommandsService,
    private readonly erasure: ErasureService,
  ) {}

  @Put()
  @Operation('saveItem', 'Saves an item, live or as a draft')
  @Requires('draft', { command: 'save' })
  @Conditional()
  @Returns(Replies.Saved)
  @ApiErrors(...GATE_ERRORS, 'VALIDATION_ERROR', 'DESTRUCTIVE_CHANGE', 'ERASED')
  save(
    @Input({ query: SaveQuery, body: bytesBody(json, 'item', NOTE) })
    { caller, request, body }: Call<ItemName & SaveQuery, Buffer>,
  ): Promise<Replies.Saved> {
    return this.commands.save(caller, {
      body,
      draft: request.mode === 'draft',
      packageId: request.package,
      ...request,
    });
  }

  @Post('publish')
  @Operation('publishItem', 'Makes the draft active')
  @Requires('publish', { command: 'publish' })
  @Conditional()
  @Returns(Replies.Saved)
  @ApiErrors(...GATE_ERRORS, 'NO_DRAFT')
  publish(
    @Input({ query: UpgradeQuery, body: jsonBody(ForceDto, { message: 'Publish the draft' }) })
    { caller, request, body }: Call<ItemName & UpgradeQuery, ForceDto>,
  ): Promise<Replies.Saved> {
    return this.commands.publish(caller, { ...request, ...body });
  }

  @Post('rollback')
  @Operation('rollbackItem', "Makes an old version's body active again")
  @Requires('publish', { command: 'rollback' })
  @Conditional()
  @Returns(Replies.Saved)
  @ApiErrors(...GATE_ERRORS, 'VERSION_NOT_FOUND', 'VERSION_NOT_RESTORABLE', 'ERASED')
  rollback(
    @Input({ query: EditQuery, body: jsonBody(RollbackItemDto, { toVersion: 1 }, { required: true }) })
    { caller, request, body }: Call<ItemName & EditQuery, RollbackItemDto>,
  ): Promise<Replies.Saved> {
    return this.commands.rollback(caller, { ...request, ...body });
  }

  @Post('rebase')
  @Operation('rebaseItem', "Merges the environment's changes into an organization's copy")
  @Requires('publish', { command: 'rebase' })
  @Conditional()
  @Returns(Replies.Saved)
  @ApiErrors(...GATE_ERRORS)
  rebase(
    @Input({ query: WriteQuery, body: jsonBody(MessageDto, { message: 'Catch up' }) })
    { caller, request, body }: Call<ItemName & WriteQuery, MessageDto>,
  ): Promise<Replies.Saved> {
    return this.commands.rebase(caller, { ...request, ...body });
  }

  @Post('refresh')
  @Operation('refreshDraft', 'Merges into a draft what has happened to its item since')
  @Requires('draft', { command: 'refreshDraft' })
  @Conditional()
  @Returns(Replies.Refreshed)
  @ApiErrors(...GATE_ERRORS, 'NO_DRAFT', 'ERASED')
  refresh(
    @Input({ query: WriteQuery, body: jsonBody(RefreshDto, { take: { label: 'draft' } }) })
    { caller, request, body }: Call<ItemName & WriteQuery, RefreshDto>,
  ): Promise<Replies.Refreshed> {
    return this.commands.refresh(caller, { ...request, ...body });
  }

  @Post('rename')
  @Operation('renameItem', 'Renames an item or a part of it, and rewrites what depends on it')
  @Requires('publish', { command: 'rename' })
  @Conditional()
  @Returns(Replies.Renamed)
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  rename(
    @Input({ query: EditQuery, body: jsonBody(RenameDto, { field: 'title', to: 'subject' }, { required: true }) })
    { caller, request, body }: Call<ItemName & EditQuery, RenameDto>,
  ): Promise<Replies.Renamed> {
    return this.commands.rename(caller, { ...request, ...body });
  }

  @Post('erase')
  @Operation('eraseItem', 'Removes old bodies of an item from the log, for good')
  @Requires('erase', { command: 'erase' })
  @Returns(Replies.Erased)
  @ApiErrors('RESOURCE_NOT_FOUND', 'VERSION_NOT_FOUND', 'ITEM_IN_USE')
  erase(
    @Input({
      query: EraseQuery,
      body: jsonBody(EraseDto, { reason: 'A key was pasted into it', dryRun: true }, { required: true }),
    })
    { caller, request, body }: Call<ItemName & EraseQuery, EraseDto>,
  ): Promise<Replies.Erased> {
    // This cannot be undone, so a dry run that is asked for in either place counts.
    const dryRun = request.dryRun === true || body.dryRun === true;
    return this.erasure.erase(caller, { ...request, ...body, dryRun });
  }

  @Delete()
  @Operation('deleteItem', 'Deletes an item, or discards its draft')
  @Requires('draft', { command: 'delete' })
  @Conditional()
  @Returns(Replies.Removed)
  @ApiErrors(...GATE_ERRORS)
  delete(@Input({ query: DeleteQuery }) { caller, request }: Call<ItemName & DeleteQuery>): Promise<Replies.Removed> {
    return this.commands.delete(caller, { ...request, draft: request.state === 'draft', packageId: request.package });
  }
}
