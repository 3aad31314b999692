import { Get, Post, Req } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { type JsonText, seqFrom } from '@metaledger/common';
import {
  ApiErrors,
  download,
  EditQuery,
  Feeds,
  GATE_ERRORS,
  type HttpRequest,
  MetaledgerController,
  type RawReply,
  Requires,
  Returns,
  ReturnsRaw,
} from '@metaledger/http';
import { MessageDto } from '@metaledger/http/dto';
import { type Call, Context, PathParam, ValidBody, ValidQuery } from '@metaledger/http/params';
import { Reverted, RevertsService } from '@metaledger/packages';
import { EventsQuery, LogDiffQuery, LogQuery, RefusalsQuery, WatchQuery } from './audit.dto';
import * as Replies from './audit.replies';
import { LogService } from './log.service';

@ApiTags('Log')
@MetaledgerController('log')
export class LogController {
  constructor(
    private readonly log: LogService,
    private readonly reverts: RevertsService,
    private readonly feeds: Feeds,
  ) {}

  @Get()
  @ApiOperation({ operationId: 'listCommits', summary: 'A page of the log' })
  @Requires('audit')
  @Returns(Replies.LogPage)
  page(@Context() call: Call, @ValidQuery() { package: packageId, order, ...query }: LogQuery): Promise<JsonText> {
    return this.log.pageJson(call.caller, { ...call.options, ...query, packageId, descending: order === 'desc' });
  }

  @Get('head')
  @ApiOperation({ operationId: 'getHead', summary: 'The last commit. Keep it elsewhere to prove the log later' })
  @Requires('audit')
  @Returns(Replies.Head)
  head(@Context() call: Call): Promise<Replies.Head> {
    return this.log.head(call.caller);
  }

  @Get('diff')
  @ApiOperation({ operationId: 'diffCatalog', summary: 'How the whole catalog differs between two moments' })
  @Requires('audit')
  @Returns(Replies.LogDiff)
  @ApiErrors('PAYLOAD_TOO_LARGE')
  diff(@Context() call: Call, @ValidQuery() query: LogDiffQuery): Promise<Replies.LogDiff> {
    return this.log.diff(call.caller, { ...call.options, ...query });
  }

  @Get('refusals')
  @ApiOperation({ operationId: 'listRefusals', summary: 'Who was refused what, newest first' })
  @Requires('audit')
  @Returns(Replies.Refusals)
  refusals(@Context() call: Call, @ValidQuery() query: RefusalsQuery): Promise<Replies.Refusals> {
    return this.log.refusals(call.caller, { ...call.options, ...query, packageId: query.package });
  }

  @Get('export')
  @ApiOperation({ operationId: 'exportLog', summary: 'The log with its bodies, a commit to a line' })
  @Requires('audit-all')
  @ReturnsRaw('application/x-ndjson')
  async export(@Context() call: Call, @Req() request: HttpRequest): Promise<RawReply> {
    const { head, chunks } = await this.log.download(call.caller);
    const headers = { 'metaledger-head': `${head.seq}:${head.hash}` };
    return download(request, { contentType: 'application/x-ndjson', headers, chunks });
  }

  @Get('watch')
  @ApiOperation({ operationId: 'watchLog', summary: 'A server-sent event for each commit. `Last-Event-ID` resumes' })
  @Requires('audit')
  @ReturnsRaw('text/event-stream')
  watch(
    @Context() call: Call,
    @ValidQuery() { package: packageId, ...query }: WatchQuery,
    @Req() request: HttpRequest,
  ): Promise<RawReply> {
    return this.feeds.open(request, 'audit', async (signal, resumed) => {
      const after = resumed === undefined ? query.after : seqFrom(resumed);
      const feed = await this.log.followJson(call.caller, { ...call.options, ...query, packageId, after }, signal);
      return { events: feed.commits, startId: after === undefined ? feed.after : undefined };
    });
  }

  @Get(':seq/events')
  @ApiOperation({ operationId: 'listCommitEvents', summary: "A page of one commit's events" })
  @Requires('audit')
  @Returns(Replies.CommitEvents)
  @ApiErrors('COMMIT_NOT_FOUND')
  events(
    @Context() call: Call,
    @PathParam('seq', '1') seq: string,
    @ValidQuery() query: EventsQuery,
  ): Promise<Replies.CommitEvents> {
    return this.log.events(call.caller, { ...call.options, ...query, seq: seqFrom(seq) });
  }

  @Post(':seq/revert')
  @ApiOperation({ operationId: 'revertCommit', summary: 'Appends the inverse of any commit' })
  @Requires('publish', { command: 'revert' })
  @Returns(Reverted)
  @ApiErrors(...GATE_ERRORS, 'COMMIT_NOT_FOUND', 'ERASED')
  revert(
    @Context() call: Call,
    @PathParam('seq') seq: string,
    @ValidQuery() query: EditQuery,
    @ValidBody({ message: 'Undo the commit' }) body: MessageDto,
  ): Promise<Reverted> {
    return this.reverts.revert(call.caller, { ...call.options, ...query, ...body, seq: seqFrom(seq) });
  }
}
