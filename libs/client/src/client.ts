import { api, type Call, type Method, type OptionsFor, type Routes } from './calls';
import { batchRefusal, refusal, Refused, tooLargeForProxy, Unreachable } from './errors';
import type { RecordRoute, SendRecords } from './records';
import type { ErrorReply, Reply, ReplyTo } from './replies';

type Token = string | null | undefined;

export interface ClientOptions {
  /** Where Metaledger is served, such as `http://127.0.0.1:3000`, with or without `/api/v1`. */
  url: string;
  /** A function is asked for each request, so that it can renew a token. */
  token?: Token | (() => Token | Promise<Token>);
  /** The organization to act in. */
  organization?: string;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

interface Sending {
  signal?: AbortSignal;
  headers?: Record<string, string | undefined>;
}

type SendTo<M extends Method, Route extends keyof Routes<M>> = <
  R extends Route & string,
  const Type extends string = string,
>(
  route: R,
  ...options: OptionsFor<Routes<M>[R], R, Type>
) => Promise<ReplyTo<Routes<M>[R], Type>>;

type Send<M extends Method, Records> = unknown extends Records
  ? SendTo<M, keyof Routes<M>>
  : SendRecords<Records>[M] & SendTo<M, Exclude<keyof Routes<M>, RecordRoute>>;

/**
 * Typed calls of the REST API. Each gives the reply, or throws `Refused` or `Unreachable`. With the `Records` that
 * `metaledger types` writes, the record routes know each object and its fields.
 */
export class MetaledgerClient<Records = unknown> {
  readonly get = this.sender('get');
  readonly put = this.sender('put');
  readonly post = this.sender('post');
  readonly patch = this.sender('patch');
  readonly delete = this.sender('delete');
  /** Without `/api/v1`. */
  readonly url: string;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.url = options.url.replace(/(\/api\/v1)?\/*$/, '');
    this.#options = options;
  }

  async send<Data>(call: Call<Data>, sending: Sending = {}): Promise<Data> {
    const response = await this.open(call, sending);
    const body = (await response.json().catch((cause: unknown) => {
      sending.signal?.throwIfAborted();
      throw new Unreachable(`${this.url} does not answer as Metaledger does.`, undefined, { cause });
    })) as { success?: boolean; data?: object };
    const isWrapped = body.success && body.data && Object.keys(body).length === 2;
    const reply = (isWrapped ? body.data : body) as Partial<Reply<'publishDrafts'>>;
    if (call.method === 'post' && reply.outcome === 'refused') throw batchRefusal(reply.failed ?? []);
    return reply as Data;
  }

  /** A successful response with its body still to be read, for text and for streams. */
  async open(call: Call, { signal, headers }: Sending = {}): Promise<Response> {
    const { method, body, replaces, organization = this.#options.organization } = call;
    const { token: source, fetch: request = fetch } = this.#options;
    const token = typeof source === 'function' ? await source() : source;
    if (token && !/^[ -~]+$/.test(token.trim()))
      throw refusal(401, 'UNAUTHENTICATED', 'A token holds only printable ASCII.');
    const init = {
      method: method.toUpperCase(),
      headers: given({
        authorization: token ? `Bearer ${token.trim()}` : undefined,
        'content-type': body === undefined ? undefined : 'application/json',
        'x-organization-id': organization,
        'if-match': replaces ? `"${replaces}"` : undefined,
        'if-none-match': replaces === null ? '*' : undefined,
        ...headers,
      }),
      body: typeof body === 'string' ? body : JSON.stringify(body),
      redirect: 'error',
      cache: 'no-store',
      signal,
    } as const;
    const response = await request(`${this.url}/api/v1${targetOf(call)}`, init).catch((error: unknown) => {
      signal?.throwIfAborted();
      const { code, message } = ((error as Error).cause ?? error) as Error & { code?: string };
      throw new Unreachable(`Cannot reach ${this.url} (${code ?? message}).`, undefined, { cause: error });
    });
    if (response.ok) return response;
    const reply = (await response.json().catch(() => undefined)) as Partial<ErrorReply> | null | undefined;
    if (reply?.code && reply.issues) throw new Refused(response.status, reply as ErrorReply);
    if (response.status === 413) throw tooLargeForProxy(this.url, init.body);
    throw new Unreachable(`${this.url} answered ${response.status}, and not as Metaledger does.`, response.status);
  }

  private sender<M extends Method>(method: M): Send<M, Records> {
    const describe = api[method] as (route: string, options?: object) => Call;
    const send = (route: string, options?: object): Promise<unknown> => this.send(describe(route, options));
    return send as Send<M, Records>;
  }
}

const given = (values: NonNullable<Call['query']>): [string, string][] =>
  Object.entries(values).flatMap(([name, value]) =>
    value === undefined || value === null ? [] : [[name, String(value)]],
  );

function targetOf({ route, path = {}, query = {} }: Call): string {
  const filled = route.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = path[name] ?? '';
    // A URL has no way to spell these, and would name another route.
    if (/^\.{0,2}$/.test(value))
      throw refusal(400, 'INVALID_REQUEST', `The ${name} cannot be ${value === '' ? 'empty' : `"${value}"`}.`);
    return encodeURIComponent(value);
  });
  const search = new URLSearchParams(given(query)).toString();
  return search === '' ? filled : `${filled}?${search}`;
}
