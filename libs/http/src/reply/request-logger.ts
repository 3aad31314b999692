import { Inject, Injectable } from '@nestjs/common';
import { LOGGER, type Logger, Metrics } from '@metaledger/core';
import { operationIdOf } from '../openapi';
import { type HttpRequest, isRead, pathOf } from '../platform';
import { RequestContext } from '../request-context';

/** Gives each answered request a log line and a place in the metrics. */
@Injectable()
export class RequestLogger {
  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly metrics: Metrics,
  ) {}

  log(request: HttpRequest, status: number, code?: string): void {
    const { requestId, caller, handler, startedAt } = RequestContext.of(request);
    const ms = performance.now() - startedAt;
    this.metrics.observeRequest(handler ? operationIdOf(handler) : 'unrouted', status, ms);
    // The query is left out: it may hold a filter's values.
    const [{ method }, path, actor] = [request, pathOf(request), caller?.name];
    const level = isRead(request) && status < 400 ? 'debug' : 'info';
    this.logger[level]({ requestId, method, path, status, code, actor, ms: Math.round(ms * 10) / 10 }, 'request');
  }
}
