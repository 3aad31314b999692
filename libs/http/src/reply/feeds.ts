import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { demand, type Permission } from '@metaledger/catalog';
import { Authenticator } from '../exchange/authenticator';
import { headerOf, type HttpRequest, takeOver } from '../exchange/messages';
import { type EventStream, sendEvents } from './event-stream';
import { RawReply } from './raw-reply';

type Start = (signal: AbortSignal, lastEventId?: string) => Promise<Pick<EventStream, 'events' | 'startId'>>;

/** The open streams of server-sent events. */
@Injectable()
export class Feeds implements BeforeApplicationShutdown {
  private readonly stops = new Set<AbortController>();

  constructor(private readonly authenticator: Authenticator) {}

  /** A feed never ends by itself, and would keep the server from closing. */
  beforeApplicationShutdown(): void {
    for (const stop of this.stops) stop.abort();
  }

  /** The feed lasts for as long as its listener has the permission. */
  async open(request: HttpRequest, permission: Permission, start: Start): Promise<RawReply> {
    const stop = new AbortController();
    const resumed = headerOf(request, 'last-event-id');
    const feed = await start(stop.signal, resumed === '' ? undefined : resumed);
    const stillAllowed = async (): Promise<void> => {
      demand(await this.authenticator.callerOf(request), permission);
    };
    return new RawReply((response) => {
      this.stops.add(stop);
      response.header('x-accel-buffering', 'no');
      response.header('connection', 'close');
      const sending = sendEvents(takeOver(response, 'text/event-stream'), { ...feed, stillAllowed, stop });
      return sending.finally(() => this.stops.delete(stop));
    });
  }
}
