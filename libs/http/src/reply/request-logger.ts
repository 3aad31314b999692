import { Inject, Injectable } from '@nestjs/common';
import { LOGGER, type Logger, Metrics } from '@metaledger/platform';
import { type HttpRequest, isRead, pathOf } from '../exchange/messages';
import { RequestContext } from '../exchange/request-context';

/** Gives each answered request a log line and a place in the metrics. */
@Injectable()
export class RequestLogger {
  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly metrics: Metrics,
  ) {}

  log(request: HttpRequest, status: number, code?: string): void {
    const { requestId, caller, route, startedAt } = RequestContext.of(request);
    const ms = performance.now() - startedAt;
    this.metrics.observeRequest(route ? (route.operationId ?? 'page') : 'unrouted', status, ms);
    // The query is left out: it may hold a filter's values.
    const line = {
      requestId,
      method: request.method,
      path: pathOf(request.url),
      status,
      code,
      actor: caller?.name,
      ms: Math.round(ms * 10) / 10,
    };
    const level = isRead(request) && status < 400 ? 'debug' : 'info';
    this.logger[level](line, 'request');
  }
}
