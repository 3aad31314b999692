import { assertDeclared } from './declared-replies';

/** Talks to a server as any client would. */
export class Client {
  /** Whether each reply is held to this build's OpenAPI document. */
  checksReplies = true;

  constructor(
    public url: string,
    public token?: string,
    public headers: Record<string, string> = {},
  ) {}

  /** A string or a Buffer is sent as it is. */
  async request(method, route, body?, headers = {}) {
    const response = await fetch(`${this.url}/api/v1${route}`, {
      method,
      body: body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      headers: {
        'content-type': 'application/json',
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...this.headers,
        ...headers,
      },
      signal: AbortSignal.timeout(60_000),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.startsWith('application/json') && text !== '';
    const parsed = isJson ? JSON.parse(text) : undefined;
    if (isJson && this.checksReplies) assertDeclared(method, route, response.status, parsed);
    return {
      call: `${method} ${route}`,
      status: response.status,
      headers: response.headers,
      text,
      body: parsed,
    };
  }

  get = (route, headers?) => this.request('GET', route, undefined, headers);
  put = (route, body, headers?) => this.request('PUT', route, body, headers);
  post = (route, body?, headers?) => this.request('POST', route, body, headers);
  patch = (route, body?) => this.request('PATCH', route, body);
  delete = (route, headers?) => this.request('DELETE', route, undefined, headers);

  trySave = (type, body, query = '') => this.put(`/meta/${type}/${body.name}${query}`, body);
  save = async (type, body, query = '') => ok(await this.trySave(type, body, query));
  read = async (type, name, query = '') => ok(await this.get(`/meta/${type}/${name}${query}`)).item;
  names = async (type, query = '') => ok(await this.get(`/meta/${type}${query}`)).items.map(({ name }) => name);
  head = async () => ok(await this.get('/log/head'));
  install = async (id) => ok(await this.post('/packages', { manifest: { id, name: id, version: '1.0.0' } }));

  inOrganization = (id) => new Client(this.url, this.token, { 'x-organization-id': id });
  withRoles = async (name, roles, more = {}) =>
    new Client(this.url, ok(await this.post('/tokens', { name, roles, ...more })).token);
}

/** The body of a reply that must have succeeded. */
export function ok(reply) {
  if (reply.status >= 300) throw new Error(`${reply.call} gave ${reply.status}: ${reply.text.slice(0, 500)}`);
  return reply.body;
}

/** A reply as `"409 ITEM_IN_USE"` or `"200"`, for comparing. */
export const outcome = ({ status, body }) => (status < 400 ? String(status) : `${status} ${body?.code}`);
