import { page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok } from '../support/client';
import { useNodes } from '../support/in-process';
import { freePort } from '../support/postgres';
import { eventually } from '../support/server';

const sandbox = useNodes();

it("prints history in which users' text stays text, on a terminal and in a spreadsheet", async () => {
  const api = await sandbox.start();
  const hostile = '=SUM(1,"2")\x1b[2J\x9b\u202e\n';
  await api.save('page', page('home', { label: 'plain' }));
  await api.save('page', page('home', { label: hostile }), `?message=${encodeURIComponent(hostile)}`);
  const run = async (...args) => (await sandbox.cli(args, api)).stdout;
  const [log, csv, json, diff, shown] = [
    await run('log'),
    await run('log', '--csv', '-n', '1'),
    await run('log', '--json', '--name', 'home'),
    await run('diff'),
    await run('show', 'page', 'home'),
  ];

  for (const output of [log, csv, json, diff, shown])
    expect(output.replace(/\r?\n/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(log).toMatch(/^seq 3 .* admin {2}save\n/);
  expect(csv.split('\r\n')[1]).toContain(`,admin,save,"'=SUM(1,""2"")\\u001b`);
  expect(JSON.parse(json).commits.map(({ message }) => message)).toEqual([hostile, undefined]);
  expect(diff).toContain('~ label: "plain" →');
  expect([JSON.parse(shown).label, JSON.parse(await run('show', 'page', 'home', '--at', '2')).label]).toEqual([
    hostile,
    'plain',
  ]);
});

it('follows the log across a restart, with no gap and no repeat', async () => {
  const api = await sandbox.start({ port: await freePort() });
  const follower = sandbox.spawnCli(['log', '--follow', '--json', '--after', '1'], api);
  const seqs = () =>
    follower.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).seq);
  await api.save('page', page('one'));
  await eventually(() => expect(seqs()).toEqual([2]));
  await (await api.restart()).save('page', page('two'));
  await eventually(() => expect(seqs()).toEqual([2, 3]));
});

it('creates, lists and revokes a token', async () => {
  const api = await sandbox.start();
  const { stdout } = await sandbox.cli(
    ['token', 'create', 'north-bot', '--roles', 'author,auditor', '--organization', 'north'],
    api,
  );
  expect(ok(await new Client(api.url, stdout.trim()).get('/me'))).toMatchObject({
    roles: ['author', 'auditor'],
    organizationId: 'north',
  });
  await sandbox.cli(['token', 'revoke', 'north-bot'], api);
  expect((await sandbox.cli(['token', 'list'], api)).stdout).toMatch(/north-bot .* revoked .* by admin/);
});
