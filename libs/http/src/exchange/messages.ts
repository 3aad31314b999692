import type { ServerResponse } from 'node:http';
import type { ArgumentsHost } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';

export type HttpRequest = FastifyRequest<{ Params: Record<string, string | undefined> }>;
export type HttpResponse = FastifyReply;

export const requestOf = (host: ArgumentsHost): HttpRequest => host.getArgByIndex(0);
export const responseOf = (host: ArgumentsHost): HttpResponse => host.getArgByIndex(1);

export const isRead = ({ method }: HttpRequest): boolean => method === 'GET' || method === 'HEAD';

/** Takes a reply over from Fastify, to stream it. The headers that were set so far are kept. */
export function takeOver(response: HttpResponse, contentType?: string): ServerResponse {
  const { raw } = response;
  for (const [name, value] of Object.entries(response.getHeaders()))
    if (value !== undefined) raw.setHeader(name, value);
  response.hijack();
  if (contentType) raw.writeHead(200, { 'content-type': contentType }).flushHeaders();
  return raw;
}

export function headerOf({ headers }: Pick<HttpRequest, 'headers'>, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

export function pathOf(url: string): string {
  const mark = url.indexOf('?');
  return mark < 0 ? url : url.slice(0, mark);
}
