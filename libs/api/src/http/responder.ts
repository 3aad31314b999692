import { type Caller, type Precondition, Refusal, sha256 } from '@metaledger/catalog';
import { JsonText, MetaledgerService, parseJson } from '@metaledger/service';
import { Injectable } from '@nestjs/common';
import { BODY_LIMITS, BodyReader } from './body-reader';
import { type MessageBody, NoQuery, type ReadQuery, type WriteQuery } from './common-dtos';
import { parseEnvelope, parseQuery } from './dto';
import { errorReply } from './errors';
import { Exchange } from './exchange';
import { headerOf, type HttpRequest, type HttpResponse, pathOf, rawResponse } from './platform';
import type { Handler, RouteSpec } from './route';

const NOBODY: Caller = { name: '', roles: [] };

/** A reply that writes itself, such as a stream or a page. */
export class CustomReply {
  constructor(readonly write: (response: HttpResponse) => unknown) {}
}

let turnEnding: Promise<void> | undefined;

/** Reads that arrive together are answered together. A reply that must wake its client costs several times one that need not. */
const endOfTurn = (): Promise<void> =>
  (turnEnding ??= new Promise((resolve) => {
    setImmediate(() => {
      turnEnding = undefined;
      resolve();
    });
  }));

/** A proxy that compresses a reply may weaken its ETag, or add the encoding to it. */
const tagsIn = (header: string): string[] =>
  header.split(',').map((tag) =>
    tag
      .trim()
      .replace(/^W\//, '')
      .replaceAll('"', '')
      .replace(/[-;:]+(gzip|br|deflate|zstd)$/i, ''),
  );

/** A caller who sends a precondition counts on it, so none is ignored. */
function assertHonoured({ conditional, creates, command, needs }: RouteSpec, request: HttpRequest): void {
  const refuse = (what: string): never => {
    throw new Refusal('INVALID_REQUEST', `This route cannot honour ${what}. Nothing was changed.`);
  };
  if (!conditional && request.headers['if-match'] !== undefined) refuse('If-Match');
  const ifNoneMatch = headerOf(request, 'if-none-match');
  const isWrite = command !== undefined || needs === 'write-records';
  if (ifNoneMatch === undefined || !isWrite) return;
  if (!conditional && !creates) refuse('If-None-Match');
  if (ifNoneMatch !== '*') refuse('an If-None-Match other than *');
}

function preconditionOf(request: HttpRequest): Precondition {
  const ifMatch = headerOf(request, 'if-match');
  // An item's ETag is its hash, and then perhaps a digest of what else the read showed.
  return {
    ifMatch: ifMatch === undefined ? undefined : tagsIn(ifMatch).map((tag) => tag.split('+', 1)[0] ?? ''),
    createOnly: headerOf(request, 'if-none-match') === '*',
  };
}

/** Carries a request from its guard to its handler, and the result or the error back. */
@Injectable()
export class Responder {
  private readonly bodies = new BodyReader();

  constructor(private readonly service: MetaledgerService) {}

  async respond(spec: RouteSpec, request: HttpRequest, response: HttpResponse, handler: Handler): Promise<void> {
    const exchange = Exchange.of(request);
    const { caller = NOBODY, organizationId, requestId } = exchange;
    const isRead = spec.method === 'GET';
    const query: Partial<ReadQuery & WriteQuery> = parseQuery(spec.query ?? NoQuery, exchange.query, !isRead);
    if (!isRead) assertHonoured(spec, request);
    let charged = 0;
    try {
      let body: unknown;
      if (spec.body) {
        const bytes = await this.bodies.read(
          request,
          'limit' in spec.body ? spec.body.limit : BODY_LIMITS.command,
          (taken) => (charged += taken),
        );
        body = 'limit' in spec.body ? bytes : parseEnvelope(spec.body, bytes.length === 0 ? {} : parseJson(bytes));
      }
      if (query.minSeq !== undefined) await this.service.reach(query.minSeq);
      const message = (body as MessageBody | undefined)?.message ?? query.message;
      const options = isRead
        ? { organizationId }
        : { organizationId, requestId, dryRun: query.dryRun, message, ...preconditionOf(request) };
      const result = await handler({
        caller,
        params: request.params as Record<string, string>,
        query,
        body,
        options,
        request,
        response,
      });
      // Noted before the wait, so that a commit which lands meanwhile is not claimed for this reply.
      exchange.seq = this.service.seq;
      if (isRead) await endOfTurn();
      if (result instanceof CustomReply) {
        this.begin(exchange, response, 200);
        this.record(exchange, request, 200);
        await result.write(response);
      } else this.sendResult(spec, request, response, result);
    } finally {
      this.bodies.release(charged);
    }
  }

  fail(error: unknown, request: HttpRequest, response: HttpResponse): void {
    const exchange = Exchange.of(request);
    const { status, body } = errorReply(error, exchange.requestId, exchange.caller);
    if (status >= 500) {
      const { message: reason, stack } = error instanceof Error ? error : new Error(String(error));
      this.service.logger[status === 500 ? 'error' : 'warn'](
        { requestId: exchange.requestId, reason, stack: status === 500 ? stack : undefined },
        'request failed',
      );
    }
    // A stream that breaks off must not look complete.
    if (rawResponse(response).headersSent) {
      rawResponse(response).destroy();
      return;
    }
    if (status === 503) response.header('retry-after', '1');
    if (status === 401) response.header('www-authenticate', 'Bearer');
    this.begin(exchange, response, status);
    this.sendJson(response, JSON.stringify(body));
    this.record(exchange, request, status, body.code);
  }

  private sendResult(spec: RouteSpec, request: HttpRequest, response: HttpResponse, result: unknown): void {
    const bare = result instanceof JsonText ? result.json : JSON.stringify(result);
    const json = spec.wrapped ? JsonText.of(['{"success":true,"data":', bare, '}']).json : bare;
    let status: number = spec.status ?? 200;
    if (spec.method === 'GET' && spec.needs !== 'nothing') {
      const etag = (result instanceof JsonText ? result.etag : undefined) ?? `"reply-${sha256(json).slice(-32)}"`;
      const known = headerOf(request, 'if-none-match');
      response.header('etag', etag);
      if (known !== undefined && (known === '*' || tagsIn(known).includes(etag.slice(1, -1)))) status = 304;
    }
    const exchange = Exchange.of(request);
    this.begin(exchange, response, status);
    if (status === 304) response.send();
    else this.sendJson(response, json);
    this.record(exchange, request, status);
  }

  private sendJson(response: HttpResponse, json: string | Buffer): void {
    response.header('content-type', 'application/json; charset=utf-8');
    response.send(json);
  }

  private begin({ requestId, caller, seq = this.service.seq }: Exchange, response: HttpResponse, status: number): void {
    response.status(status);
    response.header('x-request-id', requestId);
    response.header('x-content-type-options', 'nosniff');
    response.header('cache-control', 'private, no-cache');
    if (caller) response.header('metaledger-seq', String(seq));
  }

  /** It comes after the reply, which then need not wait for it. */
  private record(
    { requestId, caller, operation, startedAt }: Exchange,
    request: HttpRequest,
    status: number,
    code?: string,
  ): void {
    const { metrics, logger } = this.service;
    const ms = performance.now() - startedAt;
    metrics.observeRequest(operation, status, ms);
    // The query is left out: it may hold a filter's values.
    const level = request.method === 'GET' && status < 400 ? 'debug' : 'info';
    logger[level](
      {
        requestId,
        method: request.method,
        path: pathOf(request),
        status,
        code,
        actor: caller?.name,
        ms: Math.round(ms * 10) / 10,
      },
      'request',
    );
  }
}
