import { createHash, scryptSync } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FILES, signManifest } from '@metaledger/audit/evidence/manifest';
import { verifyEvidence } from '@metaledger/audit/evidence/verify-evidence';
import { CheckpointSigner } from '@metaledger/event-log';
import { dealWith, object, page, text } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes(afterAll);
const SIGNING_KEY = 'a signing key for these tests';
const HOSTILE = '=1+1<script>alert(1)</script>';

let [api, key, folder, exported] = [];
const read = (name, from = folder) => readFileSync(join(from, name), 'utf8');

async function now() {
  await sleep(5);
  const time = new Date().toISOString();
  await sleep(5);
  return time;
}

beforeAll(async () => {
  api = await sandbox.start({ env: { METALEDGER_SIGNING_KEY: SIGNING_KEY } });
  await api.save('page', page('old'));
  ok(await api.delete('/meta/page/old'));
  await api.save('object', object('deal'), '?message=Earlier');
  await api.save('permission', { name: 'sales', objects: { deal: { allowRead: true } } });
  const since = await now();
  const lead = await api.withRoles('lead', ['publisher']);
  await api.save('object', dealWith({ salary: text }));
  ok(await api.post('/meta/object/deal/rename', { to: 'sale' }));
  await api.save('object', object('sale'), '?force=true');
  ok(await api.post('/meta/page/old/erase', { reason: 'Asked for' }));
  ok(await api.put('/policy', { requiredApprovals: 1 }));
  ok(await api.post('/changes', { name: 'wording' }));
  await api.save('page', page('home'), '?change=wording');
  await api.save(
    'permission',
    { name: 'sales', objects: { sale: { allowRead: true, allowDelete: true } } },
    '?change=wording',
  );
  ok(await lead.post('/changes/wording/approve', { digest: ok(await lead.get('/changes/wording')).digest }));
  ok(await lead.post('/changes/wording/merge', {}));
  await api.save('page', page('home', { label: 'Hotfix' }), `?override=true&message=${encodeURIComponent(HOSTILE)}`);
  await lead.trySave('page', page('sly'));
  ok(await api.post(`/tokens/${ok(await api.get('/tokens')).tokens[0].id}/rotate`, { overlapSeconds: 600 }));
  const until = await now();
  await api.save('page', page('late'), '?override=true&message=Later');
  await lead.trySave('page', page('slyer'));
  await api.withRoles('newcomer', ['reader']);
  [key, folder] = [(await api.get('/log/key')).text.trim(), join(sandbox.folder(), 'q4')];
  exported = (await api.get('/log/export')).text;
  const made = await sandbox.cli(['evidence', '--since', since, '--until', until, '--out', folder], api);
  expect(made).toMatchObject({ status: 0, stdout: expect.stringContaining('11 commits') });
});

it('lists the exceptions of the period, and of no other', () => {
  const kinds = read('exceptions.csv')
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split(',', 2).join(' '));
  expect(kinds).toEqual([
    ...['unapproved 6', 'unapproved 7', 'force 8', 'unapproved 8', 'erasure 9', 'policy 10', 'override 16'],
    ...['access ', 'access ', 'access 6', 'access 15'],
  ]);
  const all = ['report.html', 'commits.csv', 'refusals.csv', 'tokens.csv'].map((name) => read(name)).join();
  for (const inside of ['Approved by lead', 'given a new secret', 'can now delete', 'APPROVAL_REQUIRED'])
    expect(all).toContain(inside);
  for (const outside of ['Earlier', 'Later', 'slyer', 'newcomer']) expect(all).not.toContain(outside);
});

it('takes a token that starts like an option for a token', async () => {
  const run = await sandbox.cli(['evidence', '--out', sandbox.folder(), '--token', '-V2abc'], api);
  expect(run).toMatchObject({ status: 1, stdout: '' });
});

it("keeps users' text as text", () => {
  expect(read('report.html')).toContain('=1+1&lt;script&gt;');
  expect(read('report.html')).not.toContain('<script');
  for (const name of ['commits.csv', 'exceptions.csv']) expect(read(name)).toContain(`,'${HOSTILE}`);
});

it('is checked with no server, and not under another key', async () => {
  const check = (given) => sandbox.cli(['verify', '--evidence', folder, '--key', given]);
  expect(await check(key)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Proven[^]*Refusals, tokens/) });
  const other = new CheckpointSigner(key.split('+')[0], Buffer.alloc(32)).verifierKey.text;
  expect(await check(other)).toMatchObject({ status: 1, stdout: expect.stringContaining('not signed with that key') });
  expect((await sandbox.cli(['evidence', '--out', folder], api)).status).toBe(2);
});

describe('evidence that was tampered with', () => {
  const signer = () => new CheckpointSigner(key.split('+')[0], scryptSync(SIGNING_KEY, 'metaledger signing key', 32));
  const verify = (files) =>
    verifyEvidence(async function* (name) {
      yield Buffer.from(files[name]);
    }, signer().verifierKey);
  const files = () => Object.fromEntries(readdirSync(folder).map((name) => [name, read(name)]));

  /** As someone would who has the key, but must not contradict the log's checkpoint. */
  async function signedAgain(edits, period = {}) {
    const [manifest, edited] = [await verify(files()), { ...files(), ...edits }];
    for (const name of Object.keys(edits))
      manifest.files[name] = `sha256:${createHash('sha256').update(edited[name]).digest('hex')}`;
    return { ...edited, [FILES.manifest]: signManifest({ ...manifest, ...period }, signer()) };
  }

  it.each(Object.values(FILES))('fails for a line added to %s, or taken from it', async (name) => {
    for (const edited of [`${read(name)}more\n`, read(name).replace(/^.*\r?\n/, '')])
      await expect(verify({ ...files(), [name]: edited })).rejects.toThrow(name);
  });

  it('fails for a commit left out, even under a new signature', async () => {
    const less = (name) => ({ [name]: read(name).replace(/^.*alert.*\r?\n/m, '') });
    await expect(verify(await signedAgain(less('commits.csv')))).rejects.toThrow(/does not say what the records say/);
    await expect(verify(await signedAgain({ ...less('commits.csv'), ...less(FILES.records) }))).rejects.toThrow(/16/);
    await expect(verify(await signedAgain({}, { until: null }))).rejects.toThrow(/not complete/);
    await expect(verify(await signedAgain({}, { since: null }))).rejects.toThrow(/not complete/);
  });

  it('names a file that is missing', async () => {
    const copy = sandbox.folder();
    cpSync(folder, copy, { recursive: true });
    rmSync(join(copy, 'tokens.csv'));
    const { status, stdout } = await sandbox.cli(['verify', '--evidence', copy, '--key', key]);
    expect([status, stdout]).toEqual([1, 'Not proven: tokens.csv is missing.\n']);
  });
});

it.each([
  ['--until', '2001-01-01'],
  ['--since', '2999-01-01'],
])('proves that a period has no commits: %s %s', async (...period) => {
  const { status, stdout } = await sandbox.cli(['evidence', ...period, '--out', sandbox.folder()], api);
  expect([status, stdout]).toEqual([0, expect.stringContaining('0 commits')]);
});

it('answers log, show and diff from an export or a store as the server does', async () => {
  const file = join(sandbox.folder(), 'log.ndjson');
  writeFileSync(file, Buffer.from(`\ufeff${exported.replaceAll('\n', '\r\n')}`, 'utf16le'));
  const sources = [
    ['--file', file],
    ['--data', api.data],
    ['--store', `sqlite:${join(api.data, 'log.db')}`],
  ];
  const questions = [
    ['log', '--csv', '--type', 'object', '--name', 'sale'],
    ['show', 'page', 'home', '--at', '15'],
    ['diff', '--from', '2'],
  ];
  for (const [at, question] of questions.entries()) {
    const [served, offline] = await Promise.all([
      sandbox.cli(question, api),
      sandbox.cli([...question, ...sources[at]]),
    ]);
    expect([served.status, offline.output]).toEqual([0, served.output]);
  }
  writeFileSync(file, exported.replace('Hotfix', 'Hotfox'));
  expect(await sandbox.cli(['log', '--file', file])).toMatchObject({ status: 1, stdout: '' });
});

it('says that it cannot know what an erased definition gave', async () => {
  ok(await api.post('/meta/object/sale/erase', { versions: [2], reason: 'Asked for' }));
  const out = sandbox.folder();
  await sandbox.cli(['evidence', '--out', out], api);
  expect(read('exceptions.csv', out)).toMatch(
    /^access,6,.*was erased, so what this commit did to access is not known/m,
  );
});
