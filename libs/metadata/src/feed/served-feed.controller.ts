import { Get, Req } from '@nestjs/common';
import {
  ApiController,
  type Call,
  Feeds,
  type HttpRequest,
  Input,
  Operation,
  type RawReply,
  Requires,
  ReturnsRaw,
} from '@metaledger/http';
import { seqFrom } from '@metaledger/requests';
import { WatchItemsQuery } from '../metadata.dto';
import { ServedFeedService } from './served-feed.service';

@ApiController('Items', 'meta')
export class ServedFeedController {
  constructor(
    private readonly served: ServedFeedService,
    private readonly feeds: Feeds,
  ) {}

  @Get('_watch')
  @Operation('watchItems', 'A server-sent event for each change in what the caller is served. `Last-Event-ID` resumes')
  @Requires('read')
  @ReturnsRaw('text/event-stream')
  watch(
    @Input({ query: WatchItemsQuery }) { caller, request }: Call<WatchItemsQuery>,
    @Req() http: HttpRequest,
  ): Promise<RawReply> {
    return this.feeds.open(http, 'read', async (signal, lastId) => {
      if (request.bodies) return { events: await this.served.bodies(caller, { ...request, lastId }, signal) };
      const after = lastId === undefined ? request.after : seqFrom(lastId);
      const feed = await this.served.names(caller, { ...request, after }, signal);
      return { events: feed.events, startId: after === undefined ? feed.after : undefined };
    });
  }
}
