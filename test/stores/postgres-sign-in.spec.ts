import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { confinedServer, trustedServer } from '@metaledger/databases';
import { PostgresPool } from '../../libs/databases/src/postgres-pool';
import { useSandbox } from '../support/server';

const sandbox = useSandbox();

function message(type: string, body: Buffer) {
  const head = Buffer.from(`${type}\0\0\0\0`);
  head.writeInt32BE(body.length + 4, 1);
  return Buffer.concat([head, body]);
}

const request = (code, rest = '') => message('R', Buffer.from([0, 0, 0, code, ...Buffer.from(rest)]));
const READY = message('Z', Buffer.from('I'));
const ADMITTED = Buffer.concat([request(0), READY]);
const CLEARTEXT = request(3);
const MD5 = request(5, 'salt');
const SCRAM = request(10, 'SCRAM-SHA-256\0\0');

describe.each([
  ['the operator', trustedServer],
  ['a stored datasource', confinedServer],
])('a sign-in with the settings of %s', (_, serverOf) => {
  /** The server answers each message of the client with the next of its replies. */
  async function signIn(require_auth, replies: Buffer[], changes = {}) {
    const received: string[] = [];
    const listener = createServer((socket) => {
      socket.on('error', () => undefined);
      socket.on('data', (bytes) => socket.write(replies[received.push(bytes.toString()) - 1] ?? ''));
    });
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    sandbox.defer(() => listener.close());
    const port = String((listener.address() as AddressInfo).port);
    const server = serverOf({
      host: '127.0.0.1',
      port,
      user: 'u',
      password: 'marker',
      sslmode: 'disable',
      require_auth,
    });
    const pool = new PostgresPool({ ...server, signIn: { ...server.signIn, ...changes } }, {});
    const verdict = await pool.connect().then(
      (client) => client.release(true) ?? 'ok',
      (error) => error.message,
    );
    await pool.end();
    await once(listener.close(), 'close');
    return { verdict, received };
  }

  it.each([
    ['password', [CLEARTEXT, ADMITTED]],
    ['!password', [MD5, ADMITTED]],
    ['none,md5', [ADMITTED]],
  ])('passes with require_auth=%s', async (methods, replies) => {
    expect((await signIn(methods, replies)).verdict).toBe('ok');
  });

  it.each([
    ['scram-sha-256', CLEARTEXT],
    ['!md5', MD5],
    ['none', SCRAM],
  ])('sends nothing more to a server that asks for what require_auth=%s forbids', async (methods, asked) => {
    const { verdict, received } = await signIn(methods, [asked, ADMITTED]);
    expect(verdict).toMatch(/asks for the method .*, which require_auth forbids/);
    expect(received).toHaveLength(1);
  });

  it.each([
    ['asks for nothing', [ADMITTED]],
    ['is ready at once', [READY]],
    ['breaks SCRAM off', [SCRAM, ADMITTED]],
  ])('fails if SCRAM is required and the server %s', async (_, replies) => {
    expect((await signIn('scram-sha-256', replies)).verdict).toMatch(/completes no authentication/);
  });

  it.each([
    ['a password', CLEARTEXT],
    ['plain SCRAM', SCRAM],
    ['nothing', ADMITTED],
  ])('fails if channel binding is required and the server asks for %s', async (_, asked) => {
    const { verdict, received } = await signIn(undefined, [asked, ADMITTED], { binding: 'require' });
    expect(verdict).toMatch(/offers no channel binding/);
    expect(received).toHaveLength(1);
  });
});
