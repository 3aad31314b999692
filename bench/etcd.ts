import { spawn } from 'node:child_process';
import { freePort } from '../test/support/postgres';
import { etcd } from '../test/support/programs';
import { eventually } from '../test/support/server';

const base64 = (text) => Buffer.from(text).toString('base64');

/** The same work as one of our requests, through etcd's JSON gateway. Its reads are its quickest, the serializable ones. */
export const forEtcd = ({ path, body }: { path: string; body?: string }) => ({
  method: 'POST',
  path: body ? '/v3/kv/put' : '/v3/kv/range',
  body: JSON.stringify({ key: base64(path), ...(body ? { value: base64(body) } : { serializable: true }) }),
});

/** One member, with no authentication. */
export async function startEtcd(sandbox) {
  const [url, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const flags = {
    'data-dir': sandbox.folder(),
    'listen-client-urls': url,
    'advertise-client-urls': url,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `default=${peer}`,
  };
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  const child = spawn(etcd!, args, { stdio: 'ignore' });
  sandbox.defer(() => child.kill('SIGKILL'));
  await eventually(async () => {
    if (!(await fetch(`${url}/health`)).ok) throw new Error('etcd is not ready.');
  });
  return { url, token: undefined };
}
