import type { IncomingHttpHeaders } from 'node:http';
import type { AbstractHttpAdapter } from '@nestjs/core';
import { pathOf } from '../platform';

const UNPARSED = 'application/vnd.metaledger.unparsed';

interface Incoming {
  url: string;
  originalUrl?: string;
  method: string;
  headers: IncomingHttpHeaders;
}

interface Fastify {
  addHook(name: 'onRequest', hook: (request: Incoming, reply: unknown, done: () => void) => void): void;
  hasContentTypeParser(type: string): boolean;
  addContentTypeParser(
    type: string,
    parser: (request: unknown, payload: unknown, done: (error: null) => void) => void,
  ): void;
}

/**
 * Keeps the host's body parsers off our routes, and only ours, by giving their requests a content type that no parser
 * claims. Our routes then read the stream themselves: after authentication, and under their own limits.
 */
export function keepBodiesUnparsed(adapter: AbstractHttpAdapter, isOurs: (path: string) => boolean): void {
  const disguise = (request: Incoming, _response: unknown, next: () => void): void => {
    if (request.method !== 'GET' && isOurs(pathOf(request))) request.headers['content-type'] = UNPARSED;
    next();
  };
  if (adapter.getType() !== 'fastify') {
    adapter.use(disguise);
    return;
  }
  const fastify = adapter.getInstance<Fastify>();
  fastify.addHook('onRequest', disguise);
  if (fastify.hasContentTypeParser(UNPARSED)) return;
  fastify.addContentTypeParser(UNPARSED, (_request, _payload, done) => {
    done(null);
  });
}
