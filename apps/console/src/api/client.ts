import createClient from 'openapi-fetch';
import { API_BASE } from '../page-settings';
import { type Call, type Method, queryString } from './calls';
import { ApiError, batchRefusal, errorFrom } from './errors';
import { lastWrite, noteCommit } from './head';
import type { ErrorReply, Reply } from './replies';
import { rejected, token } from './token';

/** `api` has already checked each call against its route, so the client takes any route. */
interface AnyOperation {
  parameters: { path?: object; query?: object };
  requestBody?: { content: { 'application/json': unknown } };
  responses: { default: { content: { 'application/json': Partial<ErrorReply> } } };
}

const client = createClient<Record<string, Record<Method, AnyOperation>>>({ baseUrl: API_BASE, cache: 'no-store' });

/** A successful response, with its body still to be read. */
export async function open(call: Call, signal?: AbortSignal): Promise<Response> {
  const { method, route, path, query, body, organization, replaces } = call;
  const isRead = method === 'get';
  // Behind a load balancer, a read may reach a node that has not yet applied the user's own write.
  const minSeq = (isRead && Math.max(lastWrite.value, Number(query?.minSeq ?? 0))) || undefined;
  const { response, error } = await client.request(method, route, {
    params: { path },
    querySerializer: () => queryString({ ...query, minSeq }),
    body,
    bodySerializer: () => (typeof body === 'string' ? body : JSON.stringify(body)),
    headers: {
      authorization: token.value && `Bearer ${token.value}`,
      'x-organization-id': organization || undefined,
      'if-match': replaces ? `"${replaces}"` : undefined,
      'if-none-match': replaces === null ? '*' : undefined,
    },
    parseAs: 'stream',
    signal,
  });
  noteCommit(Number(response.headers.get('metaledger-seq')), { isOwn: response.ok && !isRead && !query?.dryRun });
  if (response.status === 401) rejected.set(true);
  if (!response.ok) throw errorFrom(response.status, error);
  return response;
}

/** A request that hangs would otherwise hold its view for good. */
const PATIENCE_MS = 30_000;

export async function send<Data>(call: Call<Data>, stop?: AbortSignal): Promise<Data> {
  const signal = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(stop ? [stop] : [])]);
  const body = await open(call, signal)
    .then((response) => response.json() as Promise<{ success?: boolean; data?: object }>)
    .catch((error: unknown) => {
      if (error instanceof ApiError || call.method === 'get' || call.query?.dryRun) throw error;
      throw new ApiError('OUTCOME_UNKNOWN', 'No answer came, so this may or may not have been done.');
    });
  const reply: Partial<Reply<'publishDrafts'>> = body.success && body.data ? body.data : body;
  if (reply.outcome === 'refused') throw batchRefusal(reply.failed ?? []);
  return reply as Data;
}
