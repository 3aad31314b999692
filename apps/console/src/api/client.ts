import { type Call, MetaledgerClient, type Query } from '@metaledger/client';
import { API_BASE } from '../page-settings';
import { ApiError, asApiError } from './errors';
import { lastErasure, lastWrite, noteCommit, noteErasure } from './head';
import { rejected, token } from './token';

const READS_BY_POST = /\/(query|access\/\w+)$/;

const isRead = ({ method, route }: Call): boolean => method === 'get' || READS_BY_POST.test(route);

export const client = new MetaledgerClient({
  url: API_BASE,
  token: () => token.value,
  async fetch(url, init) {
    const response = await fetch(url, init);
    const { pathname, searchParams } = new URL(url, location.href);
    const isWrite = init.method !== 'GET' && !READS_BY_POST.test(pathname) && !searchParams.has('dryRun');
    noteCommit(Number(response.headers.get('metaledger-seq')), { isOwn: response.ok && isWrite });
    noteErasure(Number(response.headers.get('metaledger-erasure')));
    if (response.status === 401) rejected.set(true);
    return response;
  },
});

/** An empty control and an unticked box ask for nothing. */
export const filledIn = (query: Query = {}): Record<string, string> =>
  Object.fromEntries(
    Object.entries(query)
      .filter(([, value]) => (value ?? '') !== '' && value !== false)
      .map(([key, value]) => [key, String(value)]),
  );

function prepared<Data>(call: Call<Data>): Call<Data> {
  const { query, organization } = call;
  // Behind a load balancer, a read may reach a node that has not yet applied the user's own write, or an erasure.
  const minSeq =
    isRead(call) && (Math.max(lastWrite.value, lastErasure.value, Number(query?.minSeq ?? 0)) || undefined);
  return { ...call, query: filledIn({ ...query, minSeq }), organization: organization || undefined };
}

/** A successful response, with its body still to be read. */
export const open = (call: Call, signal?: AbortSignal): Promise<Response> => client.open(prepared(call), { signal });

/** A request that hangs would otherwise hold its view for good. */
const PATIENCE_MS = 30_000;

export function send<Data>(call: Call<Data>, stop?: AbortSignal): Promise<Data> {
  const signal = AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(stop ? [stop] : [])]);
  return client.send(prepared(call), { signal }).catch((cause: unknown) => {
    const error = asApiError(cause);
    if (error.code !== 'UNREACHABLE' || isRead(call) || call.query?.dryRun) throw error;
    throw new ApiError('OUTCOME_UNKNOWN', 'No answer came, so this may or may not have been done.');
  });
}
