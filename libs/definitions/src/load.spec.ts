import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { useSandbox } from '../../../test/support/server';
import { manifest } from '../../catalog/src/testing/bodies';
import { types } from '../../catalog/src/testing/given';
import { describeFileFlaw } from './errors';
import { loadDefinitions } from './load';
import { toCode } from './to-code';

const sandbox = useSandbox();
const load = (...sources) => loadDefinitions(sources, { types, origin: 'code' });

const JSON_TEXT = '{\n  "label": "Café, // not a comment ,}"\n}\n';
const YAML_TEXT = 'label: "Café, // not a comment ,}"\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

it.each([
  ['page/home.json', `\ufeff${JSON_TEXT.replaceAll('\n', '\r\n')}`],
  ['Pages/Home.JSON', utf16(`\ufeff${JSON_TEXT}`)],
  ['app/deep/home.pages.json', utf16(`\ufeff${JSON_TEXT}`).swap16()],
  ['app/home.page.json', `// A note\n${JSON_TEXT.replace('"\n}', '", /* last */\n}')}`],
  ['page/home.page.jsonc', JSON_TEXT.replace('{', '{ "$schema": "page.schema.json",')],
  ['page/home.YML', utf16(`\ufeff---\r\n${YAML_TEXT}...\r\n`)],
  ['page/home.yaml', `${YAML_TEXT}---\n`],
])('reads %s as people save it', async (file, content) => {
  const litter = {
    '.DS_Store': 'x',
    'page/._home.json': 'x',
    'page/home.json~': 'x',
    'page/#home.json#': 'x',
    'page/Thumbs.db': 'x',
    '__MACOSX/page/a.json': 'x',
    'page/index.ts': 'x',
    'package.json': '{}',
  };
  const sources = await load(sandbox.folder({ ...litter, [file]: content }));
  expect([sources.problems, sources.skipped]).toEqual([[], []]);
  expect(sources.items.map(({ ref, definition }) => [ref.type, definition.text])).toEqual([
    ['page', '{"name":"home","label":"Café, // not a comment ,}"}'],
  ]);
});

const BOMB = [
  'a: &a [x, x, x, x, x, x, x, x, x]',
  ...[...'bcdefghi'].map((key, at) => `${key}: &${key} [${Array(9).fill(`*${'abcdefgh'[at]}`)}]`),
].join('\n');

it.each([
  ['hook/a.json', '{\n"x": 1,\n"x": 2}', /a\.json:3: The key "x" is given twice/],
  ['hook/a.json', '{\n"password": marker}', /a\.json:2: It is not valid JSON/],
  ['hook/a.json', '', /is empty/],
  ['hook/a.json', '['.repeat(50_000), /64 levels/],
  ['hook/a.json', Buffer.from('{\n"x": "caf\xe9"}', 'latin1'), /a\.json:1: .*Save it as UTF-8/],
  ['hook/a.json', utf16('{}'), /Save it as UTF-8/],
  ['hook/a.yaml', utf16('x: 1').swap16(), /Save it as UTF-8/],
  ['hook/a.json', '{"name": "b"}', /has the name "b"/],
  ['hook/a.yaml', 'x: 1\npassword: "marker\nx: 2', /not valid YAML/],
  ['hook/a.yaml', 'x: 1\n---\nx: 2', /several YAML documents/],
  ['hook/a.yaml', BOMB, /alias bomb/],
  ['hook/a.yaml', 'x: &x [*x]', /64 levels/],
  ['hook/a.yaml', 'x: 1\ny: !!set {a, b}', /a\.yaml:2: JSON cannot hold a !!set/],
  ['hook/a.yaml', 'x: !!omap [k: 1]', /!!omap/],
  ['hook/a.yaml', 'x: !!binary marker==', /!!binary/],
  ['objcts/a.json', '{}', /"objcts".*"objects"/],
  ['manifest.yaml', 'id: app\nname: App\nversion: 1.0', /version/],
])('names what is wrong with %s (%#), without quoting it', async (file, content, cause) => {
  const text = (await load(sandbox.folder({ [file]: content }))).problems.map(describeFileFlaw).join('\n');
  expect(text).toMatch(cause);
  expect(text).not.toContain('marker');
});

it('stops at a name that is defined twice, and names both places', async () => {
  const sources = await load(sandbox.folder({ 'hook/a.json': {}, 'a.hook.yaml': 'name: a' }));
  expect(() => toCode(sources, [])).toThrow(/a\.json:1: .* defined twice: here and in .*a\.hook\.yaml:1/);
});

it('gives each item the package of the nearest manifest, and follows a link only once', async () => {
  const folder = sandbox.folder({
    'manifest.json': manifest('outer'),
    'hook/a.json': {},
    'kit/manifest.yaml': manifest('inner'),
    'kit/hook/b.json': {},
  });
  symlinkSync(folder, join(folder, 'loop'));
  expect((await load(folder)).items.map(({ ref, packageId }) => [ref.name, packageId])).toEqual([
    ['a', 'outer'],
    ['b', 'inner'],
  ]);
});

it('has one fingerprint for the same definitions, wherever their files are, and with any credential', async () => {
  const fingerprint = async (source) => toCode(await load(source), []).fingerprint;
  const crm = (password) => ({ name: 'crm', driver: 'other', config: { url: `db://app:${password}@host/x` } });
  expect(await fingerprint(sandbox.folder({ 'datasource/crm.json': crm('one') }))).toBe(
    await fingerprint({ datasources: [crm('two')] }),
  );
  expect(await fingerprint({ datasources: [crm('two')] })).not.toBe(await fingerprint({}));
});
