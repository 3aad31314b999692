import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Caller } from '@metaledger/catalog';
import { looksLikeCredential } from '@metaledger/model';
import type { HostRequest } from '@metaledger/platform';
import type { Route } from '../route/route';
import { headerOf } from './messages';

const NODE = randomBytes(6).toString('hex');
let requests = 0;

/** What is known of one request, from the guard to the reply. */
export class RequestContext {
  readonly startedAt = performance.now();
  readonly requestId: string;
  readonly query?: URLSearchParams;
  /** Set by the guard. */
  route?: Route;
  /** In a host application, the request as the host's own code knows it. */
  hostRequest?: HostRequest & { body?: unknown };
  caller?: Caller;
  organizationId?: string;
  seq?: number;
  /** What a 401 says in `WWW-Authenticate`, if that is more than the scheme. */
  challenge?: string;
  private isAnswered = false;
  private afterAnswer?: () => void;

  private constructor(request: IncomingMessage) {
    const given = headerOf(request, 'x-request-id');
    this.requestId =
      given !== undefined && /^[\w.:-]{1,128}$/.test(given) && !looksLikeCredential(given)
        ? given
        : `${NODE}-${(++requests).toString(36)}`;
    const { url = '' } = request;
    const mark = url.indexOf('?');
    this.query = mark < 0 ? undefined : new URLSearchParams(url.slice(mark + 1));
  }

  whenAnswered(work: () => void): void {
    if (this.isAnswered) work();
    else this.afterAnswer = work;
  }

  markAnswered(): void {
    if (!this.isAnswered) this.afterAnswer?.();
    this.isAnswered = true;
  }

  static of({ raw }: { raw: IncomingMessage & { [CONTEXT]?: RequestContext } }): RequestContext {
    return (raw[CONTEXT] ??= new RequestContext(raw));
  }
}

const CONTEXT = Symbol('RequestContext');
