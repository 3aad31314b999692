import { Get, Post } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { textAt } from '@metaledger/common';
import { ApiErrors, CreatesOnly, GATE_ERRORS, MetaledgerController, Requires, Returns } from '@metaledger/http';
import { MessageDto, UpgradeQuery, WriteQuery } from '@metaledger/http/dto';
import { type Call, Context, ValidBody, ValidQuery } from '@metaledger/http/params';
import {
  ApproveDto,
  ChangeItemDto,
  ChangeParam,
  ChangesQuery,
  CommentDto,
  MergeDto,
  OpenChangeDto,
  ResolveDto,
} from './changes.dto';
import * as Replies from './changes.replies';
import { ChangesService } from './changes.service';

const NOTE = { type: 'object', name: 'note' };

@ApiTags('Changes')
@MetaledgerController('changes')
export class ChangesController {
  constructor(private readonly changes: ChangesService) {}

  @Get()
  @ApiOperation({ operationId: 'listChanges', summary: 'The change requests, newest first' })
  @Requires('history')
  @Returns(Replies.Changes)
  list(@Context() call: Call, @ValidQuery() query: ChangesQuery): Replies.Changes {
    return this.changes.list(call.caller, { ...call.options, ...query });
  }

  @Get(':change')
  @ApiOperation({
    operationId: 'getChange',
    summary: 'A change against the present head: its diffs, conflicts and findings',
  })
  @Requires('history')
  @Returns(Replies.Change)
  @ApiErrors('RESOURCE_NOT_FOUND', 'PAYLOAD_TOO_LARGE')
  get(@Context() call: Call, @ChangeParam() change: string): Promise<Replies.Change> {
    return this.changes.get(call.caller, { ...call.options, change });
  }

  @Post()
  @ApiOperation({ operationId: 'openChange', summary: 'Opens a change. Writes edit it with `?change=`' })
  @Requires('draft', { command: 'openChange', targetIn: (body) => ({ change: textAt(body, 'name') }) })
  @CreatesOnly()
  @Returns(Replies.ChangeOpened, { status: 201 })
  open(
    @Context() call: Call,
    @ValidQuery() query: WriteQuery,
    @ValidBody({ name: 'add-notes', title: 'Add notes' }, { required: true }) { name, ...about }: OpenChangeDto,
  ): Promise<Replies.ChangeOpened> {
    return this.changes.open(call.caller, { ...call.options, ...query, ...about, change: name });
  }

  @Post(':change/comment')
  @ApiOperation({ operationId: 'commentOnChange', summary: 'Adds a comment' })
  @Requires('draft', { command: 'commentOnChange' })
  @Returns(Replies.ChangeUpdated)
  comment(
    @Context() call: Call,
    @ChangeParam() change: string,
    @ValidQuery() query: WriteQuery,
    @ValidBody({ message: 'Why is this needed?' }, { required: true }) body: CommentDto,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.comment(call.caller, { ...call.options, ...query, ...body, change });
  }

  @Post(':change/approve')
  @ApiOperation({ operationId: 'approveChange', summary: 'Approves exactly one digest of a change' })
  @Requires('publish', { command: 'approveChange' })
  @Returns(Replies.ChangeUpdated)
  @ApiErrors('METADATA_CONFLICT')
  approve(
    @Context() call: Call,
    @ChangeParam() change: string,
    @ValidQuery() query: WriteQuery,
    @ValidBody({ digest: 'The digest from the change' }, { required: true }) body: ApproveDto,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.approve(call.caller, { ...call.options, ...query, ...body, change });
  }

  @Post(':change/resolve')
  @ApiOperation({ operationId: 'resolveConflict', summary: 'Settles a conflict, until the live value changes again' })
  @Requires('draft', { command: 'resolveConflict' })
  @ApiErrors('METADATA_CONFLICT')
  @Returns(Replies.ChangeUpdated)
  resolve(
    @Context() call: Call,
    @ChangeParam() change: string,
    @ValidQuery() query: WriteQuery,
    @ValidBody({ ...NOTE, path: 'label', take: 'change' }, { required: true })
    { path, take, seen, ...item }: ResolveDto,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.resolve(call.caller, { ...call.options, ...query, item, path, take, seen, change });
  }

  @Post(':change/drop')
  @ApiOperation({ operationId: 'dropFromChange', summary: 'Takes an item out of a change' })
  @Requires('draft', { command: 'dropFromChange' })
  @Returns(Replies.ChangeUpdated)
  drop(
    @Context() call: Call,
    @ChangeParam() change: string,
    @ValidQuery() query: WriteQuery,
    @ValidBody(NOTE, { required: true }) item: ChangeItemDto,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.drop(call.caller, { ...call.options, ...query, item, change });
  }

  @Post(':change/merge')
  @ApiOperation({ operationId: 'mergeChange', summary: 'Makes a change live, as one commit' })
  @Requires('publish', { command: 'mergeChange' })
  @Returns(Replies.ChangeMerged)
  @ApiErrors(...GATE_ERRORS, 'DESTRUCTIVE_CHANGE')
  merge(
    @Context() call: Call,
    @ChangeParam() change: string,
    @ValidQuery() query: UpgradeQuery,
    @ValidBody({ message: 'Add notes' }) body: MergeDto,
  ): Promise<Replies.ChangeMerged> {
    return this.changes.merge(call.caller, { ...call.options, ...query, ...body, change });
  }

  @Post(':change/close')
  @ApiOperation({ operationId: 'closeChange', summary: 'Ends a change without merging it' })
  @Requires('draft', { command: 'closeChange' })
  @Returns(Replies.ChangeUpdated)
  close(
    @Context() call: Call,
    @ChangeParam() change: string,
    @ValidQuery() query: WriteQuery,
    @ValidBody({ message: 'No longer needed' }) body: MessageDto,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.close(call.caller, { ...call.options, ...query, ...body, change });
  }
}
