import { randomBytes } from 'node:crypto';
import type { Caller } from '@metaledger/catalog';
import { looksLikeCredential } from '@metaledger/model';
import { headerOf, type HttpRequest } from './platform';

const NODE = randomBytes(6).toString('hex');
let requests = 0;

/** What is known of one request, from the first guard to the reply. */
export class RequestContext {
  readonly startedAt = performance.now();
  readonly requestId: string;
  readonly query?: URLSearchParams;
  /** The route's method, once a guard has seen it. */
  handler?: object;
  caller?: Caller;
  organizationId?: string;
  seq?: number;
  /** What a 401 says in `WWW-Authenticate`, if that is more than the scheme. */
  challenge?: string;
  private isAnswered = false;
  private afterAnswer?: () => void;

  private constructor(request: HttpRequest) {
    const given = headerOf(request, 'x-request-id');
    this.requestId =
      given !== undefined && /^[\w.:-]{1,128}$/.test(given) && !looksLikeCredential(given)
        ? given
        : `${NODE}-${(++requests).toString(36)}`;
    // Express and Fastify parse queries differently, and a host may configure either.
    const mark = request.url.indexOf('?');
    this.query = mark < 0 ? undefined : new URLSearchParams(request.url.slice(mark + 1));
  }

  whenAnswered(work: () => void): void {
    if (this.isAnswered) work();
    else this.afterAnswer = work;
  }

  markAnswered(): void {
    if (!this.isAnswered) this.afterAnswer?.();
    this.isAnswered = true;
  }

  static of(request: HttpRequest & { [CONTEXT]?: RequestContext }): RequestContext {
    return (request[CONTEXT] ??= new RequestContext(request));
  }
}

const CONTEXT = Symbol('RequestContext');
