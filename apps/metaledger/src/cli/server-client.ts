import { z } from 'zod';
import { TypeRegistry } from '@metaledger/catalog';
import { DataFolder } from '@metaledger/core/data-folder';
import type { ErrorReply } from '@metaledger/http/reply/errors';
import { EXIT, Failure, wrongCall } from './failure';

export interface ServerOptions {
  url?: string;
  token?: string;
  organization?: string;
  data: string;
  json?: boolean;
}

export type Query = Record<string, string | number | boolean | undefined>;

/** The server answered with an error. */
export class Refused extends Failure {
  constructor(readonly reply: ErrorReply) {
    super(`${reply.code}: ${reply.message}`, reply.code === 'INVALID_REQUEST' ? EXIT.wrongCall : EXIT.failed);
  }
}

export class Unreachable extends Failure {}

export class ServerClient {
  private readonly base: URL;
  private readonly headers: Record<string, string>;

  constructor({ url, token, organization, data }: ServerOptions) {
    const address = url ?? `http://127.0.0.1:${process.env.METALEDGER_PORT ?? 3000}`;
    if (!/^https?:\/\/[^@]+$/.test(address) || !URL.canParse(address))
      throw wrongCall('--url must look like http://127.0.0.1:3000.');
    this.base = new URL(`${address.replace(/(\/api\/v1)?\/*$/, '')}/api/v1/`);
    // This machine's admin token is never sent to another.
    const isLocal = ['127.0.0.1', 'localhost', '[::1]'].includes(this.base.hostname);
    const bearer =
      token ??
      (isLocal ? (process.env.METALEDGER_ADMIN_TOKEN ?? new DataFolder(data).readKey('admin-token')) : undefined);
    if (bearer === undefined)
      throw wrongCall(
        `No token was given${isLocal ? `, and ${data} holds no admin token` : ''}. Use --token or METALEDGER_TOKEN.`,
      );
    if (![bearer.trim(), organization ?? 'none'].every((text) => /^[!-~]+$/.test(text)))
      throw wrongCall('A token or an organization holds only printable ASCII, and no spaces.');
    this.headers = {
      authorization: `Bearer ${bearer.trim()}`,
      'content-type': 'application/json',
      ...(organization !== undefined && { 'x-organization-id': organization }),
    };
  }

  async json<Reply>(method: string, path: string, query: Query = {}, body?: string): Promise<Reply> {
    const text = await (await this.send(method, path, query, body)).text();
    try {
      return JSON.parse(text) as Reply;
    } catch {
      throw new Failure(`${this.base.origin} does not answer as Metaledger does.`);
    }
  }

  /** A long reply as text, as it arrives. */
  async *chunks(method: string, path: string): AsyncGenerator<string> {
    const { body } = await this.send(method, path, {}, method === 'GET' ? undefined : '{}');
    try {
      yield* body?.pipeThrough(new TextDecoderStream()) ?? [];
    } catch {
      throw new Unreachable(`The reply of ${this.base.origin} was cut short. Run this again.`);
    }
  }

  async send(method: string, path: string, query: Query = {}, body?: string): Promise<Response> {
    const url = new URL(path, this.base);
    for (const [key, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(key, String(value));
    const response = await fetch(url, { method, headers: this.headers, body, redirect: 'error' }).catch(
      (error: unknown) => {
        const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
        throw new Unreachable(
          `Cannot reach ${this.base.origin} (${code ?? message}). Is the server running? Name another with --url.`,
        );
      },
    );
    if (response.ok) return response;
    const reply = (await response.json().catch(() => ({}))) as Partial<ErrorReply>;
    throw reply.code && reply.issues
      ? new Refused(reply as ErrorReply)
      : new Unreachable(`${this.base.origin} answered ${response.status}, and not as Metaledger does.`);
  }

  /** The server's types. Those that its host added are read as plain JSON here, and judged there. */
  async types(): Promise<TypeRegistry> {
    const builtIn = new TypeRegistry();
    const { types } = await this.json<{ types: string[] }>('GET', 'meta');
    return new TypeRegistry({
      hostTypes: types.filter((name) => !builtIn.find(name)).map((name) => ({ name, schema: z.unknown() })),
    });
  }
}
