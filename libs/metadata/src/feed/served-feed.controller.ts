import { Get, Req } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { seqFrom } from '@metaledger/common';
import { Feeds, type HttpRequest, MetaledgerController, type RawReply, Requires, ReturnsRaw } from '@metaledger/http';
import { type Call, Context, ValidQuery } from '@metaledger/http/params';
import { WatchItemsQuery } from '../metadata.dto';
import { ServedFeedService } from './served-feed.service';

@ApiTags('Items')
@MetaledgerController('meta')
export class ServedFeedController {
  constructor(
    private readonly served: ServedFeedService,
    private readonly feeds: Feeds,
  ) {}

  @Get('_watch')
  @ApiOperation({
    operationId: 'watchItems',
    summary: 'A server-sent event for each change in what the caller is served. `Last-Event-ID` resumes',
  })
  @Requires('read')
  @ReturnsRaw('text/event-stream')
  watch(
    @Context() { caller, options }: Call,
    @ValidQuery() query: WatchItemsQuery,
    @Req() request: HttpRequest,
  ): Promise<RawReply> {
    return this.feeds.open(request, 'read', async (signal, lastId) => {
      if (query.bodies) return { events: await this.served.bodies(caller, { ...options, lastId }, signal) };
      const after = lastId === undefined ? query.after : seqFrom(lastId);
      const feed = await this.served.names(caller, { ...options, after }, signal);
      return { events: feed.events, startId: after === undefined ? feed.after : undefined };
    });
  }
}
