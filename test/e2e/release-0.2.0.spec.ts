import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ok } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf, python } from '../support/programs';
import { ROOT } from '../support/server';
import { STORES } from '../support/stores';

/** These files are frozen. If this test fails, the code must change, not they. */
const fixture = (name) => join(__dirname, '../fixtures/0.2.0', name);
const { env, replies } = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));
const backup = readFileSync(fixture('log.backup'), 'utf8');
const manual = readFileSync(join(ROOT, 'docs/log-format.md'), 'utf8');

const sandbox = useNodes();

it('holds every event that the manual describes, but for those of later versions', () => {
  const namesIn = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, name]) => name))].sort();
  const later = [
    'DatabaseNoted',
    'DefaultPlaced',
    'EditsConfirmed',
    'IdentitiesAssigned',
    'KeysAssigned',
    'OrganizationRemoved',
    'TokenRotated',
  ];
  expect([...namesIn(backup, /"event":"(\w+)"/g), ...later].sort()).toEqual(
    namesIn(manual, /`([A-Z][a-z]+[A-Z]\w+)`/g),
  );
});

it('opens as a data folder, with the records of each organization and datasource', async () => {
  const files = ['log.db', 'default.db', 'datasources/archive.db'];
  const data = sandbox.folder(
    Object.fromEntries(files.map((file) => [file, gunzipSync(readFileSync(fixture(`data/${file}.gz`)))])),
  );
  const expected = JSON.parse(readFileSync(fixture('data/expected.json'), 'utf8'));
  const api = await sandbox.start({ data, env: expected.env });
  for (const { organization, object, records } of expected.reads) {
    const reply = await (organization ? api.inOrganization(organization) : api).get(`/data/${object}`);
    expect([organization, object, ok(reply).records]).toMatchObject([organization, object, records]);
  }
  expect(ok(await api.inOrganization('north').post('/data/deal', {})).record.serial).toBe('2');
});

for (const { kind, available, create } of STORES) {
  describeIf(available)(`restored into ${kind}`, () => {
    it('serves all that it held, under the same signature', async () => {
      const store = await create(sandbox);
      expect((await sandbox.cli(['restore', fixture('log.backup'), '--store', store])).status).toBe(0);
      // That version kept its records in SQLite, whatever the log.
      const records = { METALEDGER_DEFAULT_DATASOURCE: `sqlite:${join(sandbox.folder(), 'default.db')}` };
      const api = await sandbox.start({ store, env: { ...env, ...records }, definitions: fixture('definitions.json') });
      for (const [route, expected] of Object.entries(replies)) {
        const { body, text } = await api.get(route);
        // A later version may add keys to a reply, and take none away.
        expect([route, body ?? text]).toMatchObject([route, expected]);
      }
      // Nothing listens on its port. To get as far as trying, the secret must have been opened.
      expect(ok(await api.post('/datasources/crm/test')).data.error).toContain('ECONNREFUSED');
    });
  });
}

describeIf(python)("the manual's own verifier", () => {
  const exported = /"catalog"\}\n([^]*?)\{"stream"/.exec(backup)[1];
  function run(log) {
    const folder = sandbox.folder({ 'verify.py': /```python\n([^]*?)```/.exec(manual)[1], log });
    const { stdout, stderr } = spawnSync(python, ['verify.py', 'log'], { cwd: folder, encoding: 'utf8' });
    return (stdout + stderr).trim();
  }

  it('gives the head', () => {
    expect(run(exported)).toBe(`${replies['/log/head'].seq}:${replies['/log/head'].hash}`);
  });

  it.each([
    ['a changed header', exported.replace('"actor":"admin"', '"actor":"other"')],
    ['a changed body', exported.replace('"label":"home"', '"label":"away"')],
    [
      'a tombstone that no erasure names',
      exported.replace('{"name":"home","label":"home"}', /\{"erased":\d+\}/.exec(exported)[0]),
    ],
    ['a tombstone that names another commit', exported.replace(/\{"erased":\d+\}/, '{"erased":2}')],
  ])('finds %s', (_, log) => {
    expect(run(log)).toMatch(/^Broken at seq/);
  });
});
