import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok } from '../support/client';
import { textOf } from '../support/manual';
import { freePort } from '../support/postgres';
import { describeIf, nginx } from '../support/programs';
import { FaultyProxy } from '../support/proxy';
import { eventually, useSandbox } from '../support/server';

const sandbox = useSandbox();
const MANUAL = /```nginx\n([^]*?)```/.exec(textOf('docs/operation.md'))[1];
const DEFAULTS = 'location / { proxy_pass http://127.0.0.1:3000; }';
const pages = Array.from({ length: 8 }, (_, n) => page(`p${n}`, { description: 'x'.repeat(300_000) }));

async function behindNginx({ url, token }, location) {
  const port = await freePort();
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const folder = sandbox.folder({
    'nginx.conf': `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
      http { access_log off; ${folders.join(' ')}
        server { listen 127.0.0.1:${port}; ${location.replace('http://127.0.0.1:3000', url)} } }`,
  });
  const child = spawn(nginx, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'ignore' });
  sandbox.defer(() => child.kill('SIGKILL'));
  const proxied = new Client(`http://127.0.0.1:${port}`, token);
  await eventually(async () => ok(await proxied.get('/health')));
  return proxied;
}

describeIf(nginx)('behind nginx', () => {
  it("takes a large bundle, and sends a feed's events at once, with the manual's block", async () => {
    const api = await behindNginx(await sandbox.start(), MANUAL);
    const follower = sandbox.spawnCli(['log', '--follow', '--after', '0'], api);
    await eventually(() => expect(follower.stdout).toContain('deployCode'));
    ok(await api.post('/apply?message=through', { pages }));
    await eventually(() => expect(follower.stdout).toContain('through'));
    const fromPage = await fetch(`${api.url}/mcp`, { method: 'POST', headers: { origin: api.url }, body: '{}' });
    expect(fromPage.status).toBe(401);
  });

  it('names the body limit of its defaults', async () => {
    const api = await behindNginx(await sandbox.start(), DEFAULTS);
    const { status, output } = await sandbox.cli(
      ['apply', join(sandbox.folder({ 'app.json': { pages } }), 'app.json')],
      api,
    );
    expect([status, output]).toEqual([1, expect.stringContaining('client_max_body_size')]);
  });

  it.each([
    ['its defaults', DEFAULTS],
    ["the manual's block", MANUAL],
  ])('lets no reader take a cut export for a whole one, with %s', async (_, location) => {
    const node = await sandbox.start();
    for (const description of ['one', 'two', 'needle']) await node.save('page', page('home', { description }));
    const line = await FaultyProxy.to(node.url);
    sandbox.defer(() => line.close());
    const api = await behindNginx({ url: line.url, token: node.token }, location);
    expect((await api.get('/log/export')).text).toBe((await node.get('/log/export')).text);

    line.endsBefore = '{"seq":4,"hash"';
    await expect(api.get('/log/export')).rejects.toThrow();
  });
});

it('gives no all-clear from the command line when a proxy hides the cut', async () => {
  const node = await sandbox.start();
  for (const description of ['one', 'two', 'needle']) await node.save('page', page('home', { description }));
  const server = createServer(async ({ url }, response) => {
    const { status, headers, text } = await node.get(url.replace('/api/v1', ''));
    response.writeHead(status, { 'content-type': headers.get('content-type') });
    response.end(url.includes('/log/export') ? text.slice(0, text.indexOf('{"seq":4,')) : text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  sandbox.defer(() => server.close());
  const { status, stderr } = await sandbox.cli(
    ['log', '--grep', 'needle'],
    new Client(`http://127.0.0.1:${server.address().port}`, node.token),
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining('cut short')]);
});
