import { Get, Post, Req } from '@nestjs/common';
import {
  ApiController,
  ApiErrors,
  type Call,
  download,
  EditQuery,
  Feeds,
  GATE_ERRORS,
  type HttpRequest,
  Input,
  jsonBody,
  Operation,
  type Path,
  type RawReply,
  Requires,
  Returns,
  ReturnsRaw,
} from '@metaledger/http';
import { MessageDto } from '@metaledger/http/dto';
import { Reverted, RevertsService } from '@metaledger/packages';
import { type JsonText, seqFrom } from '@metaledger/requests';
import { EventsQuery, LogDiffQuery, LogQuery, RefusalsQuery, WatchQuery } from './audit.dto';
import * as Replies from './audit.replies';
import { LogService } from './log.service';

@ApiController('Log', 'log')
export class LogController {
  constructor(
    private readonly log: LogService,
    private readonly reverts: RevertsService,
    private readonly feeds: Feeds,
  ) {}

  @Get()
  @Operation('listCommits', 'A page of the log')
  @Requires('audit')
  @Returns(Replies.LogPage)
  page(@Input({ query: LogQuery }) { caller, request }: Call<LogQuery>): Promise<JsonText> {
    return this.log.pageJson(caller, { ...request, packageId: request.package, descending: request.order === 'desc' });
  }

  @Get('head')
  @Operation('getHead', 'The last commit. Keep it elsewhere to prove the log later')
  @Requires('audit')
  @Returns(Replies.Head)
  head(@Input() { caller }: Call): Promise<Replies.Head> {
    return this.log.head(caller);
  }

  @Get('diff')
  @Operation('diffCatalog', 'How the whole catalog differs between two moments')
  @Requires('audit')
  @Returns(Replies.LogDiff)
  @ApiErrors('PAYLOAD_TOO_LARGE')
  diff(@Input({ query: LogDiffQuery }) { caller, request }: Call<LogDiffQuery>): Promise<Replies.LogDiff> {
    return this.log.diff(caller, request);
  }

  @Get('refusals')
  @Operation('listRefusals', 'Who was refused what, newest first')
  @Requires('audit')
  @Returns(Replies.Refusals)
  refusals(@Input({ query: RefusalsQuery }) { caller, request }: Call<RefusalsQuery>): Promise<Replies.Refusals> {
    return this.log.refusals(caller, { ...request, packageId: request.package });
  }

  @Get('export')
  @Operation('exportLog', 'The log with its bodies, a commit to a line')
  @Requires('audit-all')
  @ReturnsRaw('application/x-ndjson')
  async export(@Input() { caller }: Call, @Req() http: HttpRequest): Promise<RawReply> {
    const { head, chunks } = await this.log.download(caller);
    const headers = { 'metaledger-head': `${head.seq}:${head.hash}` };
    return download(http, { contentType: 'application/x-ndjson', headers, chunks });
  }

  @Get('watch')
  @Operation('watchLog', 'A server-sent event for each commit. `Last-Event-ID` resumes')
  @Requires('audit')
  @ReturnsRaw('text/event-stream')
  watch(
    @Input({ query: WatchQuery }) { caller, request }: Call<WatchQuery>,
    @Req() http: HttpRequest,
  ): Promise<RawReply> {
    return this.feeds.open(http, 'audit', async (signal, resumed) => {
      const after = resumed === undefined ? request.after : seqFrom(resumed);
      const feed = await this.log.followJson(caller, { ...request, packageId: request.package, after }, signal);
      return { events: feed.commits, startId: after === undefined ? feed.after : undefined };
    });
  }

  @Get(':seq/events')
  @Operation('listCommitEvents', "A page of one commit's events")
  @Requires('audit')
  @Returns(Replies.CommitEvents)
  @ApiErrors('COMMIT_NOT_FOUND')
  events(
    @Input({ query: EventsQuery }) { caller, request }: Call<Path<'seq'> & EventsQuery>,
  ): Promise<Replies.CommitEvents> {
    return this.log.events(caller, { ...request, seq: seqFrom(request.seq) });
  }

  @Post(':seq/revert')
  @Operation('revertCommit', 'Appends the inverse of any commit')
  @Requires('publish', { command: 'revert' })
  @Returns(Reverted)
  @ApiErrors(...GATE_ERRORS, 'COMMIT_NOT_FOUND', 'ERASED')
  revert(
    @Input({ query: EditQuery, body: jsonBody(MessageDto, { message: 'Undo the commit' }) })
    { caller, request, body }: Call<Path<'seq'> & EditQuery, MessageDto>,
  ): Promise<Reverted> {
    return this.reverts.revert(caller, { ...request, ...body, seq: seqFrom(request.seq) });
  }
}
