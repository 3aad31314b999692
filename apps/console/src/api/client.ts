import { API_BASE } from '../page-settings';
import { ApiError, type BatchFailure, batchRefusal } from './errors';
import { lastWrite, noteCommit } from './head';
import type { Finding, ItemRef } from './replies';
import { rejected, token } from './token';

export type Query = Record<string, string | number | boolean | null | undefined>;

export interface Call {
  method?: 'GET' | 'PUT' | 'POST' | 'PATCH' | 'DELETE';
  path: string;
  query?: Query;
  /** A string is sent as it is. */
  body?: unknown;
  organization?: string;
  /** The hash of the body to replace, or null if there must be none. */
  replaces?: string | null;
}

interface Envelope {
  success?: boolean;
  data?: Envelope;
  code?: string;
  message?: string;
  requestId?: string;
  issues?: Finding[];
  omittedIssues?: number;
  outcome?: string;
  failed?: BatchFailure[];
}

export const pathOf = (...segments: (string | number)[]): string =>
  segments.map((segment) => `/${encodeURIComponent(segment)}`).join('');

export const itemPath = ({ type, name }: ItemRef, ...more: string[]): string => pathOf('meta', type, name, ...more);

export const withQuery = (call: Call, query: Query): Call => ({ ...call, query: { ...call.query, ...query } });

export function queryString(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '' && value !== false);
  return given.length > 0 ? `?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}` : '';
}

function headersFor({ body, organization, replaces }: Call): Headers {
  const headers = new Headers();
  if (token.value !== null) headers.set('authorization', `Bearer ${token.value}`);
  if (body !== undefined) headers.set('content-type', 'application/json');
  if (organization) headers.set('x-organization-id', organization);
  if (replaces === null) headers.set('if-none-match', '*');
  else if (replaces) headers.set('if-match', `"${replaces}"`);
  return headers;
}

/** A successful response, with its body still to be read. */
export async function open(call: Call, signal?: AbortSignal): Promise<Response> {
  const { method = 'GET', path, query, body } = call;
  const isRead = method === 'GET';
  // Behind a load balancer, a read may reach a node that has yet to apply the user's own write.
  const minSeq = (isRead && Math.max(lastWrite.value, Number(query?.minSeq ?? 0))) || undefined;
  const response = await fetch(API_BASE + path + queryString({ ...query, minSeq }), {
    method,
    headers: headersFor(call),
    body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    cache: 'no-store',
    signal,
  });
  const seq = Number(response.headers.get('metaledger-seq'));
  noteCommit(seq, { isOwn: response.ok && !isRead && !query?.dryRun });
  if (response.ok) return response;

  if (response.status === 401) rejected.set(true);
  const { code, message, issues, omittedIssues, requestId } = (await response.json().catch(() => ({}))) as Envelope;
  const status = response.status;
  throw new ApiError(
    code ?? `HTTP_${status}`,
    message ?? `The server answered ${status}.`,
    issues,
    requestId,
    omittedIssues,
  );
}

export async function send<Reply>(call: Call, signal?: AbortSignal): Promise<Reply> {
  const envelope = (await (await open(call, signal)).json()) as Envelope;
  const reply = envelope.success && envelope.data ? envelope.data : envelope;
  if (reply.outcome === 'refused') throw batchRefusal(reply.failed ?? []);
  return reply as Reply;
}
