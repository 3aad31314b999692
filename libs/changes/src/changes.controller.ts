import { Get, Post } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  type Call,
  CreatesOnly,
  GATE_ERRORS,
  Input,
  jsonBody,
  Operation,
  Requires,
  Returns,
} from '@metaledger/http';
import { MessageDto, UpgradeQuery, WriteQuery } from '@metaledger/http/dto';
import { type ChangeName, textAt } from '@metaledger/requests';
import {
  ApproveDto,
  ChangeItemDto,
  ChangesQuery,
  CommentDto,
  MergeDto,
  OpenChangeDto,
  ResolveDto,
} from './changes.dto';
import * as Replies from './changes.replies';
import { ChangesService } from './changes.service';

const NOTE = { type: 'object', name: 'note' };

@ApiController('Changes', 'changes')
export class ChangesController {
  constructor(private readonly changes: ChangesService) {}

  @Get()
  @Operation('listChanges', 'The change requests, newest first')
  @Requires('history')
  @Returns(Replies.Changes)
  list(@Input({ query: ChangesQuery }) { caller, request }: Call<ChangesQuery>): Replies.Changes {
    return this.changes.list(caller, request);
  }

  @Get(':change')
  @Operation('getChange', 'A change against the present head: its diffs, conflicts and findings')
  @Requires('history')
  @Returns(Replies.Change)
  @ApiErrors('RESOURCE_NOT_FOUND', 'PAYLOAD_TOO_LARGE')
  get(@Input() { caller, request }: Call<ChangeName>): Promise<Replies.Change> {
    return this.changes.get(caller, request);
  }

  @Post()
  @Operation('openChange', 'Opens a change. Writes edit it with `?change=`')
  @Requires('draft', { command: 'openChange', targetIn: (body) => ({ change: textAt(body, 'name') }) })
  @CreatesOnly()
  @Returns(Replies.ChangeOpened, { status: 201 })
  open(
    @Input({
      query: WriteQuery,
      body: jsonBody(OpenChangeDto, { name: 'add-notes', title: 'Add notes' }, { required: true }),
    })
    { caller, request, body: { name, ...about } }: Call<WriteQuery, OpenChangeDto>,
  ): Promise<Replies.ChangeOpened> {
    return this.changes.open(caller, { ...request, ...about, change: name });
  }

  @Post(':change/comment')
  @Operation('commentOnChange', 'Adds a comment')
  @Requires('draft', { command: 'commentOnChange' })
  @Returns(Replies.ChangeUpdated)
  comment(
    @Input({ query: WriteQuery, body: jsonBody(CommentDto, { message: 'Why is this needed?' }, { required: true }) })
    { caller, request, body }: Call<ChangeName & WriteQuery, CommentDto>,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.comment(caller, { ...request, ...body });
  }

  @Post(':change/approve')
  @Operation('approveChange', 'Approves exactly one digest of a change')
  @Requires('publish', { command: 'approveChange' })
  @Returns(Replies.ChangeUpdated)
  @ApiErrors('METADATA_CONFLICT')
  approve(
    @Input({
      query: WriteQuery,
      body: jsonBody(ApproveDto, { digest: 'The digest from the change' }, { required: true }),
    })
    { caller, request, body }: Call<ChangeName & WriteQuery, ApproveDto>,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.approve(caller, { ...request, ...body });
  }

  @Post(':change/resolve')
  @Operation('resolveConflict', 'Settles a conflict, until the live value changes again')
  @Requires('draft', { command: 'resolveConflict' })
  @ApiErrors('METADATA_CONFLICT')
  @Returns(Replies.ChangeUpdated)
  resolve(
    @Input({
      query: WriteQuery,
      body: jsonBody(ResolveDto, { ...NOTE, path: 'label', take: 'change' }, { required: true }),
    })
    { caller, request, body: { path, take, seen, ...item } }: Call<ChangeName & WriteQuery, ResolveDto>,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.resolve(caller, { ...request, item, path, take, seen });
  }

  @Post(':change/drop')
  @Operation('dropFromChange', 'Takes an item out of a change')
  @Requires('draft', { command: 'dropFromChange' })
  @Returns(Replies.ChangeUpdated)
  drop(
    @Input({ query: WriteQuery, body: jsonBody(ChangeItemDto, NOTE, { required: true }) })
    { caller, request, body: item }: Call<ChangeName & WriteQuery, ChangeItemDto>,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.drop(caller, { ...request, item });
  }

  @Post(':change/merge')
  @Operation('mergeChange', 'Makes a change live, as one commit')
  @Requires('publish', { command: 'mergeChange' })
  @Returns(Replies.ChangeMerged)
  @ApiErrors(...GATE_ERRORS, 'DESTRUCTIVE_CHANGE')
  merge(
    @Input({ query: UpgradeQuery, body: jsonBody(MergeDto, { message: 'Add notes' }) })
    { caller, request, body }: Call<ChangeName & UpgradeQuery, MergeDto>,
  ): Promise<Replies.ChangeMerged> {
    return this.changes.merge(caller, { ...request, ...body });
  }

  @Post(':change/close')
  @Operation('closeChange', 'Ends a change without merging it')
  @Requires('draft', { command: 'closeChange' })
  @Returns(Replies.ChangeUpdated)
  close(
    @Input({ query: WriteQuery, body: jsonBody(MessageDto, { message: 'No longer needed' }) })
    { caller, request, body }: Call<ChangeName & WriteQuery, MessageDto>,
  ): Promise<Replies.ChangeUpdated> {
    return this.changes.close(caller, { ...request, ...body });
  }
}
