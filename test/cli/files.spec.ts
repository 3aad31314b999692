import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dashboard, dataset, flow, manifest, object, page } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes();

const app = (changes = {}) =>
  sandbox.folder({
    'manifest.json': manifest('shop'),
    'objects/deal.json': object('deal'),
    'metrics.dataset.json': dataset('metrics', 'deal'),
    ...changes,
  });

it('writes a starter that checks clean, and never over other files', async () => {
  const folder = join(sandbox.folder(), 'definitions');
  expect((await sandbox.cli(['init', folder])).status).toBe(0);
  expect(await sandbox.cli(['check', folder])).toMatchObject({
    status: 0,
    output: '3 items: 0 errors, 0 warnings.\n',
  });
  expect(JSON.parse(readFileSync(join(folder, '.schemas/object.schema.json'), 'utf8')).required).toEqual(['fields']);
  expect((await sandbox.cli(['init', folder])).status).toBe(1);
});

it('checks every file, and gives each finding its file and line', async () => {
  const folder = app({
    'page/home.yaml': 'label: Home\nobject: dael\n',
    'page/broken.json': '{\n  "label": ,\n}',
    'object_extension/more.yml': 'extend: deal\nfields:\n  link: {type: lookup, reference: nothing}\n',
  });
  const { status, stdout } = await sandbox.cli(['check', folder]);
  expect(status).toBe(1);
  for (const line of [
    /broken\.json:2: error/,
    /more\.yml:3: error \[object-reference-unknown\]/,
    /home\.yaml:2: error .*\n +Did you mean "deal"/,
  ])
    expect(stdout).toMatch(line);
});

it('loads TypeScript and JavaScript, with no package installed beside them', async () => {
  const folder = sandbox.folder({
    'lib/fields.ts': `export const title = { type: 'text' as const };`,
    'a.object.ts': `import { defineObject } from 'metaledger';\nimport { title } from './lib/fields';\nexport default defineObject({ fields: { title } });`,
    'b.object.mjs': 'export default { fields: {} };',
    'object/c.JS': 'module.exports = { fields: {} };',
    'object/d.ts': `export default {\n  fields: {\n    x: { type: 'txet' },\n  },\n};`,
    'hook/e.ts': 'export default {\n  handler: () => 1,\n};',
    'hook/f.ts': 'export const f = {}, other = {};',
    'hook/named.ts': 'export const Named = {};',
    'hook/g.ts': '\n\nthrow new Error("on purpose");',
  });
  const { items, findings } = JSON.parse((await sandbox.cli(['check', folder, '--json'])).stdout);
  expect(items).toBe(5);
  expect(findings.map(({ file, line, message }) => `${file.slice(-4)}:${line} ${message}`)).toEqual([
    expect.stringMatching(/e.ts:2 .*a function/),
    expect.stringMatching(/f.ts:1 .*no default export/),
    expect.stringMatching(/g.ts:3 .*on purpose/),
    expect.stringMatching(/d.ts:3 Unknown field type/),
  ]);
});

it('plans, applies what was reviewed, and shows what a change would break', async () => {
  const api = await sandbox.start();
  const { plan } = JSON.parse((await sandbox.cli(['plan', app(), '--json'], api)).stdout);
  expect(await sandbox.cli(['apply', app({ 'page/x.json': page('x') }), '--expect', plan], api)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('METADATA_CONFLICT'),
  });
  expect((await sandbox.cli(['apply', app(), '--expect', plan, '-m', 'first'], api)).stdout).toContain(
    'Committed as seq 2: 2 new',
  );

  const breaking = await sandbox.cli(
    ['plan', app({ 'objects/deal.json': { label: 'Deal', fields: { title: { type: 'text' } } } })],
    api,
    { FORCE_COLOR: '1', NO_COLOR: '' },
  );
  expect(breaking.status).toBe(1);
  for (const part of [
    '\x1b[32m    + label: "Deal"',
    '- fields.amount',
    'destructive-change',
    'dataset-field-unknown',
    'metrics.dataset.json:15',
  ])
    expect(breaking.stdout).toContain(part);

  await api.save('dashboard', dashboard('board', 'metrics'));
  const asCode = await sandbox.cli(
    ['plan', '--as-code', app({ 'metrics.dataset.json': dataset('metrics', 'deal', { measures: [] }) })],
    api,
  );
  expect(asCode).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/stored-shadowed[^]*widget-measure-unknown/),
  });

  expect(
    await sandbox.cli(['apply', sandbox.folder({ 'manifest.json': manifest('shop') }), '--prune', '--force'], api),
  ).toMatchObject({ status: 1, stderr: expect.stringContaining('is empty') });
  expect((await api.head()).seq).toBe(3);
});

it('exports files that apply to an equal catalog, whatever the names', async () => {
  const [api, other] = await Promise.all([sandbox.start(), sandbox.start()]);
  const names = ['manifest', 'package', 'index', 'tsconfig', 'a.page', 'a.hook', 'a.schema', 'a.test', 'node_modules'];
  ok(
    await api.post('/apply', {
      packages: [manifest('app'), manifest('empty'), manifest('node_modules')],
      hooks: names.map((name) => ({ name, _packageId: name.includes('.') ? 'app' : 'node_modules' })),
      pages: [page('home')],
    }),
  );
  await api.inOrganization('acme:eu').save('page', page('home', { label: 'own' }), '?package=app');
  const folder = sandbox.folder();
  await sandbox.cli(['export', folder, '--all-organizations'], api);
  expect((await sandbox.cli(['plan', folder], api)).stdout).toMatch(/\nNothing to do: 11 items unchanged.\n$/);
  await sandbox.cli(['apply', folder], other);
  expect(ok(await other.get('/export'))).toEqual(ok(await api.get('/export')));

  const stray = join(folder, 'page/mine.json');
  writeFileSync(stray, '{}');
  expect([(await sandbox.cli(['export', folder], api)).stderr, existsSync(stray)]).toEqual([
    expect.stringContaining('--clean'),
    true,
  ]);
  await sandbox.cli(['export', folder, '--clean'], api);
  expect(existsSync(stray)).toBe(false);
});

it("cleans away a deleted package's manifest, and nothing behind a link", async () => {
  const api = await sandbox.start();
  const folder = sandbox.folder({ 'gone/manifest.json': manifest('gone') });
  const elsewhere = sandbox.folder({ 'page/mine.json': page('mine') });
  symlinkSync(elsewhere, join(folder, 'linked'));
  expect((await sandbox.cli(['export', folder, '--clean'], api)).stderr).toContain('behind a link');
  expect([join(folder, 'gone/manifest.json'), join(elsewhere, 'page/mine.json')].map(existsSync)).toEqual([
    false,
    true,
  ]);
});

it.each(['backup', 'restore'])('refuses a pipe for %s, and leaves it and the store as they are', async (command) => {
  const folder = sandbox.folder();
  const pipe = join(folder, 'pipe');
  execFileSync('mkfifo', [pipe]);
  expect(await sandbox.cli([command, pipe, '--data', folder])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('ordinary file'),
  });
  expect([statSync(pipe).isFIFO(), readdirSync(folder)]).toEqual([true, ['pipe']]);
});

it.each([
  [['chekc']],
  [['check']],
  [['check', 'absent']],
  [['log', '--url', 'nonsense', '--token', 'x']],
  [['verify', '--head', '3']],
  [['serve', '--port', 'x']],
])('exits with 2 for the wrong call %j', async (args) => {
  expect(await sandbox.cli(args)).toMatchObject({ status: 2, stderr: expect.not.stringContaining('    at ') });
});

it('says in one line which types are kept but not run', async () => {
  const api = await sandbox.start();
  const folder = sandbox.folder({
    'objects/deal.json': object('deal'),
    'flow/process.json': flow([['start'], ['end']]),
  });
  for (const command of ['check', 'plan', 'apply'])
    expect((await sandbox.cli([command, folder], api)).stdout.match(/^Kept but.*/gm)).toEqual([
      'Kept but not run by Metaledger: flow.',
    ]);
  expect((await sandbox.cli(['check', sandbox.folder({ 'objects/deal.json': object('deal') })])).stdout).not.toContain(
    'Kept',
  );
});
