import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { ArgumentsHost } from '@nestjs/common';

/** The little that we use of Express's and Fastify's objects, so that the module runs on either. */

export interface HttpRequest {
  method: string;
  url: string;
  originalUrl?: string;
  headers: IncomingHttpHeaders;
  params: Record<string, string | undefined>;
  body?: unknown;
  /** Fastify's wrapper has it. Express's request is the raw one. */
  raw?: IncomingMessage;
}

export interface HttpResponse {
  status(code: number): unknown;
  header(name: string, value: string): unknown;
  send(body?: string | Buffer): unknown;
  raw?: ServerResponse;
  hijack?(): unknown;
  getHeaders(): Record<string, string | number | string[] | undefined>;
}

export const requestOf = (host: ArgumentsHost): HttpRequest => host.getArgByIndex(0);

export const responseOf = (host: ArgumentsHost): HttpResponse => host.getArgByIndex(1);

export const isRead = ({ method }: HttpRequest): boolean => method === 'GET' || method === 'HEAD';

export const rawRequest = (request: HttpRequest): IncomingMessage =>
  request.raw ?? (request as unknown as IncomingMessage);

export const rawResponse = (response: HttpResponse): ServerResponse =>
  response.raw ?? (response as unknown as ServerResponse);

/** Takes a reply over from the framework, to stream it. The headers that were set so far are kept. */
export function takeOver(response: HttpResponse, contentType?: string): ServerResponse {
  const raw = rawResponse(response);
  for (const [name, value] of Object.entries(response.getHeaders()))
    if (value !== undefined) raw.setHeader(name, value);
  response.hijack?.();
  if (contentType) raw.writeHead(200, { 'content-type': contentType }).flushHeaders();
  return raw;
}

export function headerOf({ headers }: HttpRequest, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

export function pathOf({ url, originalUrl = url }: Pick<HttpRequest, 'url' | 'originalUrl'>): string {
  const mark = originalUrl.indexOf('?');
  return mark < 0 ? originalUrl : originalUrl.slice(0, mark);
}
