import { Delete, Post, Put, Req, Res } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { type ItemName, json } from '@metaledger/common';
import {
  ApiErrors,
  ApiReply,
  Conditional,
  EditQuery,
  GATE_ERRORS,
  MetaledgerController,
  ReplySender,
  Requires,
  Returns,
} from '@metaledger/http';
import type { HttpRequest, HttpResponse } from '@metaledger/http';
import { ForceDto, MessageDto, UpgradeQuery, WriteQuery } from '@metaledger/http/dto';
import { BodyBytes, type Call, Context, ItemParam, ValidBody, ValidQuery } from '@metaledger/http/params';
import { ErasureService } from './erasure.service';
import { ItemCommandsService } from './item-commands.service';
import { DeleteQuery, EraseDto, EraseQuery, RenameDto, RollbackItemDto, SaveQuery } from './metadata.dto';
import * as Replies from './metadata.replies';

const NOTE = { label: 'Note', fields: { title: { type: 'text', label: 'Title' } } };

@ApiTags('Item commands')
@MetaledgerController('meta/:type/:name')
export class ItemCommandsController {
  constructor(
    private readonly commands: ItemCommandsService,
    private readonly erasure: ErasureService,
    private readonly sender: ReplySender,
  ) {}

  @Put()
  @ApiOperation({ operationId: 'saveItem', summary: 'Saves an item, live or as a draft' })
  @Requires('draft', { command: 'save' })
  @Conditional()
  @ApiReply(Replies.Saved) // Not `@Returns`: this busy route sends its own reply, which spares the interceptor.
  @ApiErrors(...GATE_ERRORS, 'VALIDATION_ERROR', 'DESTRUCTIVE_CHANGE', 'ERASED')
  async save(
    @Context() call: Call,
    @ItemParam() { type, name }: ItemName,
    @ValidQuery() query: SaveQuery,
    @BodyBytes(json, 'item', NOTE) body: Buffer,
    @Req() request: HttpRequest,
    @Res() response: HttpResponse,
  ): Promise<void> {
    const save = { type, name, body, draft: query.mode === 'draft', packageId: query.package, ...query };
    await this.sender.send(request, response, await this.commands.save(call.caller, Object.assign(save, call.options)));
  }

  @Post('publish')
  @ApiOperation({ operationId: 'publishItem', summary: 'Makes the draft active' })
  @Requires('publish', { command: 'publish' })
  @Conditional()
  @Returns(Replies.Saved)
  @ApiErrors(...GATE_ERRORS, 'NO_DRAFT')
  publish(
    @Context() call: Call,
    @ItemParam() item: ItemName,
    @ValidQuery() query: UpgradeQuery,
    @ValidBody({ message: 'Publish the draft' }) body: ForceDto,
  ): Promise<Replies.Saved> {
    return this.commands.publish(call.caller, { ...call.options, ...item, ...query, ...body });
  }

  @Post('rollback')
  @ApiOperation({ operationId: 'rollbackItem', summary: "Makes an old version's body active again" })
  @Requires('publish', { command: 'rollback' })
  @Conditional()
  @Returns(Replies.Saved)
  @ApiErrors(...GATE_ERRORS, 'VERSION_NOT_FOUND', 'VERSION_NOT_RESTORABLE', 'ERASED')
  rollback(
    @Context() call: Call,
    @ItemParam() item: ItemName,
    @ValidQuery() query: EditQuery,
    @ValidBody({ toVersion: 1 }, { required: true }) body: RollbackItemDto,
  ): Promise<Replies.Saved> {
    return this.commands.rollback(call.caller, { ...call.options, ...item, ...query, ...body });
  }

  @Post('rebase')
  @ApiOperation({ operationId: 'rebaseItem', summary: "Merges the environment's changes into an organization's copy" })
  @Requires('publish', { command: 'rebase' })
  @Conditional()
  @Returns(Replies.Saved)
  @ApiErrors(...GATE_ERRORS)
  rebase(
    @Context() call: Call,
    @ItemParam() item: ItemName,
    @ValidQuery() query: WriteQuery,
    @ValidBody({ message: 'Catch up' }) body: MessageDto,
  ): Promise<Replies.Saved> {
    return this.commands.rebase(call.caller, { ...call.options, ...item, ...query, ...body });
  }

  @Post('rename')
  @ApiOperation({
    operationId: 'renameItem',
    summary: 'Renames an item or a part of it, and rewrites what depends on it',
  })
  @Requires('publish', { command: 'rename' })
  @Conditional()
  @Returns(Replies.Renamed)
  @ApiErrors(...GATE_ERRORS, 'RESOURCE_NOT_FOUND')
  rename(
    @Context() call: Call,
    @ItemParam() item: ItemName,
    @ValidQuery() query: EditQuery,
    @ValidBody({ field: 'title', to: 'subject' }, { required: true }) body: RenameDto,
  ): Promise<Replies.Renamed> {
    return this.commands.rename(call.caller, { ...call.options, ...item, ...query, ...body });
  }

  @Post('erase')
  @ApiOperation({ operationId: 'eraseItem', summary: 'Removes old bodies of an item from the log, for good' })
  @Requires('erase', { command: 'erase' })
  @Returns(Replies.Erased)
  @ApiErrors('RESOURCE_NOT_FOUND', 'VERSION_NOT_FOUND', 'ITEM_IN_USE')
  erase(
    @Context() call: Call,
    @ItemParam() item: ItemName,
    @ValidQuery() query: EraseQuery,
    @ValidBody({ reason: 'A key was pasted into it', dryRun: true }, { required: true }) body: EraseDto,
  ): Promise<Replies.Erased> {
    // This cannot be undone, so a dry run that is asked for in either place counts.
    const dryRun = query.dryRun === true || body.dryRun === true;
    return this.erasure.erase(call.caller, { ...call.options, ...item, ...body, dryRun });
  }

  @Delete()
  @ApiOperation({ operationId: 'deleteItem', summary: 'Deletes an item, or discards its draft' })
  @Requires('draft', { command: 'delete' })
  @Conditional()
  @Returns(Replies.Removed)
  @ApiErrors(...GATE_ERRORS)
  delete(
    @Context() call: Call,
    @ItemParam() item: ItemName,
    @ValidQuery() { state, package: packageId, ...query }: DeleteQuery,
  ): Promise<Replies.Removed> {
    const draft = state === 'draft';
    return this.commands.delete(call.caller, { ...call.options, ...item, ...query, draft, packageId });
  }
}
