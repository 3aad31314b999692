import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { AbstractHttpAdapter, HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';

const UNPARSED = 'application/vnd.metaledger.unparsed';
const sentTypes = new WeakMap<IncomingHttpHeaders, { type?: string }>();

/**
 * Keeps the host's body parsers off our routes, which read a body after authentication and under their own limits.
 * Express runs its parsers before any route and goes by the content type alone, so that is hidden until the doorway.
 */
export function keepBodiesUnparsed(host: HttpAdapterHost, isOurs: (method: string, url: string) => boolean): void {
  const hide = (
    { method = '', url = '', headers }: Pick<IncomingMessage, 'method' | 'url' | 'headers'>,
    _: unknown,
    next: () => void,
  ): void => {
    if (isOurs(method, url)) {
      sentTypes.set(headers, { type: headers['content-type'] });
      headers['content-type'] = UNPARSED;
    }
    next();
  };
  const install = (): void => {
    const adapter = host.httpAdapter as AbstractHttpAdapter | null;
    if (adapter?.getType() !== 'fastify') return void adapter?.use(hide);
    const fastify = adapter.getInstance<FastifyInstance>().addHook('onRequest', hide);
    if (!fastify.hasContentTypeParser(UNPARSED))
      fastify.addContentTypeParser(UNPARSED, (_request, _payload, done) => done(null));
  };
  // A testing module gets its adapter later, and an application context gets none.
  if (host.httpAdapter as unknown) install();
  else host.init$.subscribe(install);
}

export function restoreContentType(headers: IncomingHttpHeaders): void {
  const sent = sentTypes.get(headers);
  if (sent) headers['content-type'] = sent.type;
}
