import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { choice, formula, lookup, object, text } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { useNodes } from '../support/in-process';
import { ROOT } from '../support/server';

const sandbox = useNodes();

const HOSTILE = '*/ export const leak = 1; /* @ts-nocheck \'\\\n\u2028`${1}`"';
const OBJECTS = [
  object('deal', {
    label: HOSTILE,
    fields: {
      title: { ...text, required: true, label: { en: HOSTILE } },
      stage: { ...choice('won', 'open', HOSTILE, 3), required: true, defaultValue: 'open' },
      topics: { ...choice('a', 'b'), multiple: true },
      amount: { type: 'currency' },
      ticket: { type: 'autonumber' },
      twice: formula('record.amount * 2', { returnType: 'number' }),
      notes: { type: 'summary', summaryOperations: { object: 'deal_create', field: 'id', function: 'count' } },
      details: { type: 'json' },
      origin: { ...text, readonly: true },
      key: { type: 'secret' },
    },
  }),
  object('deal_create', { fields: { deal: lookup('deal') } }),
  ...['a_1', 'a1', 'records', 'json'].map((name) => object(name)),
];

function errorsIn(folder, source, options: ts.CompilerOptions = {}) {
  writeFileSync(join(folder, 'use.ts'), source);
  const program = ts.createProgram([join(folder, 'use.ts')], {
    strict: true,
    noEmit: true,
    types: [],
    lib: ['lib.es5.d.ts'],
    ...options,
  });
  const lineAt = (start = 0) => source.slice(start).split('\n', 2).join(' ');
  return ts
    .getPreEmitDiagnostics(program)
    .map(({ messageText, start }) => `${ts.flattenDiagnosticMessageText(messageText, ' ')} ${lineAt(start)}`);
}

it('writes types that real records fit, and wrong ones do not', async () => {
  const api = await sandbox.start({ definitions: { objects: OBJECTS } });
  const folder = sandbox.folder();
  expect((await sandbox.cli(['types', '--out', join(folder, 'made/records.ts')], api)).status).toBe(0);
  const full = { title: 'One', stage: HOSTILE, topics: ['a'], amount: 2, details: { a: [null] }, key: 'k' };
  const records = [
    ok(await api.post('/data/deal', full)).record,
    ok(await api.post('/data/deal', { title: 'Two' })).record,
  ];
  const wrong = [
    'const a: DealCreate = {}',
    "const b: DealCreate = { title: 'x', ticket: '1' }",
    "const c: DealUpdate = { stage: 'lost' }",
    'const d: DealUpdate = { title: null }',
    'const e: DealUpdate = { twice: 1 }',
    'const f: number = read[0].amount',
    "const g: DealUpdate = { origin: 'x' }",
    'all.leak',
  ];
  const source = `import * as all from './made/records';
    import type { DealCreate, DealUpdate, Records } from './made/records';
    const read: Records['deal']['read'][] = ${JSON.stringify(records)};
    const written: DealCreate[] = ${JSON.stringify([full, { title: 'Two', stage: 3, amount: null }])};
    const texts: string[] = [read[0].id, read[0].title, read[0].ticket, read[0].created_at];
    ${wrong.map((line) => `// @ts-expect-error\n${line};`).join('\n')}`;
  expect(errorsIn(folder, source)).toEqual([]);
});

it("holds the client's record calls to those types", async () => {
  const folder = sandbox.folder({ 'bundle.json': { objects: OBJECTS } });
  expect((await sandbox.cli(['types', '--out', join(folder, 'records.ts'), join(folder, 'bundle.json')])).status).toBe(
    0,
  );
  const [deal, one] = ["path: { object: 'deal' }", "path: { object: 'deal', id: 'a' }"];
  const right = [
    `const title: string = (await client.post('/data/{object}', { ${deal}, body: { title: 'x' } })).record.title`,
    `const amount: number | null = (await client.get('/data/{object}', { ${deal}, query: { stage: 'won', sort: '-amount', top: 5 } })).records[0].amount`,
    `await client.post('/data/{object}/query', { ${deal}, body: { where: { $or: [{ amount: { $gt: 1 } }, ['title', '=', 'x']] }, orderBy: [{ field: 'title' }] } })`,
    `await client.patch('/data/{object}/{id}', { ${one}, body: { amount: 2 }, replaces: 'version' })`,
    `await client.delete('/data/{object}/{id}', { ${one} })`,
    `await client.post('/data/{object}/updateMany', { ${deal}, body: { records: [{ id: 'a', data: { amount: 1 } }] } })`,
    `await client.post('/batch', { body: { operations: [{ object: 'deal', data: { title: 'x' } }, { object: 'deal_create', data: { deal: { $ref: 0 } } }] } })`,
    `const id: string | null = (await client.get('/data/{object}', { path: { object: 'deal_create' } })).records[0].deal`,
    `await client.get('/data/{object}/{id}', { path: { object: 'deal_create', id: 'a' }, query: { expand: ['deal'] } })`,
    `const linked: string | object | null = (await client.get('/data/{object}', { path: { object: 'deal_create' }, query: { expand: ['deal'], top: 1 } })).records[0].deal`,
    `await client.post('/data/{object}/query', { path: { object: 'deal_create' }, body: { expand: { deal: { fields: ['title'] } } } })`,
    `const picked: string = (await client.post('/data/{object}/query', { ${deal}, body: { fields: ['title'], where: [{ field: 'stage', operator: 'equals', value: 'won' }] } })).records[0].title`,
    `await client.post('/data/{object}', { ${deal}, query: { migrate: true }, body: { title: 'x', ticket: '7' } })`,
    `await client.get('/meta/{type}', { path: { type: 'object' } })`,
    `await new MetaledgerClient({ url: '' }).get('/data/{object}', { path: { object: 'any' }, query: { field: 1 } })`,
  ];
  const wrong = [
    `await client.get('/data/{object}', { path: { object: 'dael' } })`,
    `await client.post('/data/{object}', { ${deal}, body: { title: 'x', ticket: '7' } })`,
    `await client.post('/data/{object}/query', { ${deal}, body: { where: { amount: { $gtt: 1 } } } })`,
    `(await client.get('/data/{object}', { ${deal}, query: { select: ['title'] } })).records[0].amount`,
    `await client.get('/data/{object}', { ${deal}, query: { titel: 'x' } })`,
    `await client.get('/data/{object}', { ${deal}, query: { sort: '-amuont' } })`,
    `await client.get('/data/{object}/{id}', { ${one}, query: { expand: ['dael'] } })`,
    `(await client.get('/data/{object}/{id}', { ${one} })).record.titel`,
    `await client.post('/data/{object}', { ${deal}, body: { title: 'x', amuont: 1 } })`,
    `await client.post('/data/{object}/createMany', { ${deal}, body: [{}] })`,
    `await client.patch('/data/{object}/{id}', { ${one}, body: { stage: 'lost' } })`,
    `await client.post('/data/{object}/query', { ${deal}, body: { where: { $or: [{ titel: 'x' }] } } })`,
    `await client.post('/data/{object}/query', { ${deal}, body: { where: ['titel', '=', 'x'] } })`,
    `await client.post('/data/{object}/query', { ${deal}, body: { fields: ['titel'] } })`,
    `await client.post('/data/{object}/batch', { ${deal}, body: { operation: 'upsert', records: [{ data: { titel: 'x' } }] } })`,
    `await client.post('/batch', { body: { operations: [{ object: 'deal', data: { title: 'x', deal: 'a' } }] } })`,
    `const expanded: string | null = (await client.get('/data/{object}', { path: { object: 'deal_create' }, query: { expand: ['deal'] } })).records[0].deal`,
  ];
  const source = `import { MetaledgerClient } from '${join(ROOT, 'dist/libs/client/src/index.js')}';
    import type { Records } from './records';
    const client = new MetaledgerClient<Records>({ url: '' });
    export async function use() {
      ${[...right, ...wrong.map((line) => `// @ts-expect-error\n${line}`)].join(';\n')};
    }`;
  expect(
    errorsIn(folder, source, {
      lib: ['lib.es2022.d.ts', 'lib.dom.d.ts'],
      module: ts.ModuleKind.Node20,
      skipLibCheck: true,
    }),
  ).toEqual([]);
}, 60_000);

it('writes the same from files in any order, and checks a file that git has given other line ends', async () => {
  const api = await sandbox.start({ definitions: { objects: OBJECTS } });
  const reversed = OBJECTS.map((one) => ({ ...one, fields: Object.fromEntries(Object.entries(one.fields).reverse()) }));
  const folder = sandbox.folder({
    'bundle.json': { objects: reversed.reverse() },
    'bad/object/deal.json': { fields: 1 },
  });
  const out = join(folder, 'records.ts');
  const check = async (...args) => (await sandbox.cli(['types', '--out', out, '--check', ...args], api)).status;
  expect(await check()).toBe(1);
  await sandbox.cli(['types', join(folder, 'bundle.json'), '--out', out]);
  writeFileSync(out, `\ufeff${readFileSync(out, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(await check()).toBe(0);
  await api
    .inOrganization('north')
    .save('object_extension', { name: 'deal', extend: 'deal', fields: { region: text } });
  expect([await check(), await check('--organization', 'north')]).toEqual([0, 1]);
  expect((await sandbox.cli(['types', join(folder, 'bad'), '--out', out])).stderr).toContain('deal.json is not valid');
});

it("lets an organization's required lookup to a shared object be null, since a delete empties it", async () => {
  const api = await sandbox.start({ definitions: { objects: [object('country', { tenancy: { enabled: false } })] } });
  await api
    .inOrganization('north')
    .save('object', object('office', { fields: { land: { ...lookup('country'), required: true } } }));
  const out = join(sandbox.folder(), 'records.ts');
  await sandbox.cli(['types', '--out', out, '--organization', 'north'], api);
  expect(readFileSync(out, 'utf8')).toMatch(/land: string \| null;.*land: string;.*land\?: string;/s);
});
