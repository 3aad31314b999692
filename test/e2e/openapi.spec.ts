import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ok } from '../support/client';
import { DOCUMENT, OPERATIONS } from '../support/declared-replies';
import { useNodes } from '../support/in-process';
import { ROOT } from '../support/server';

const sandbox = useNodes();

const NOTES = { name: 'notes', aggregate: 'count' };

const PROGRAM = `
import createClient from 'openapi-fetch';
import type { paths } from './api.js';

const client = createClient<paths>({ baseUrl: process.argv[2], headers: { authorization: 'Bearer ' + process.argv[3] } });
const path = { type: 'object', name: 'deal' };
const saved = await client.PUT('/api/v1/meta/{type}/{name}', { params: { path, query: { mode: 'draft' } }, body: { fields: {} } });
const refused = await client.POST('/api/v1/meta/{type}/{name}/rollback', { params: { path }, body: { toVersion: 9 } });
const state: 'draft' | 'active' | undefined = saved.data?.state;

// @ts-expect-error The reply is typed.
void saved.data?.nothing;
// @ts-expect-error So are the error codes.
void (refused.error?.code === 'NO_SUCH_CODE');
// @ts-expect-error And the bodies.
void (() => client.POST('/api/v1/tokens', { body: { name: 'x', roles: ['root'] } }));

console.log(state, refused.error?.code);`;

it('yields a typed client that compiles and makes a call', async () => {
  const api = await sandbox.start();
  const compilerOptions = { module: 'node20', target: 'es2023', strict: true, types: ['node'], skipLibCheck: true };
  const cwd = sandbox.folder({
    'openapi.json': (await api.get('/openapi.json')).text,
    'main.ts': PROGRAM,
    'package.json': { type: 'module' },
    'tsconfig.json': { compilerOptions },
  });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  const node = (...args) =>
    promisify(execFile)(process.execPath, args, { cwd }).catch((error) =>
      Promise.reject(new Error(error.stdout + error.stderr)),
    );
  await node('node_modules/openapi-typescript/bin/cli.js', 'openapi.json', '--output', 'api.ts');
  await node('node_modules/typescript/bin/tsc');
  expect((await node('main.js', api.url, api.token)).stdout).toBe('draft VERSION_NOT_FOUND\n');
});

it('has examples that work, when they are sent as /docs fills them in', async () => {
  const api = await sandbox.start();
  const known = {};
  const unsent = new Set(OPERATIONS.map(({ operationId }) => operationId));
  async function send(id, query = '') {
    const { method, path, parameters, requestBody } = OPERATIONS.find(({ operationId }) => operationId === id);
    const route = path.replace(
      /\{(\w+)\}/g,
      (_, name) => parameters.find((given) => given.name === name).schema.example ?? known[name],
    );
    const example = requestBody?.content['application/json'].examples.example.value;
    expect(JSON.stringify(example ?? {})).not.toContain('force');
    unsent.delete(id);
    const required = (parameters ?? []).filter((given) => given.in === 'query' && given.required);
    query ||= `?${new URLSearchParams(required.map(({ name, schema }) => [name, schema.example]))}`;
    return ok(await api.request(method, route + query, withKnown(example)));
  }
  const withKnown = (example) =>
    example?.commitId ? { commitId: known.commitId } : example?.digest ? { digest: known.digest } : example;
  const sendAll = async (ids) => {
    for (const id of ids.split(' ')) await send(id);
  };

  await send('saveItem', '?mode=draft');
  await sendAll('refreshDraft publishItem saveItem rollbackItem installPackage updatePackage planBundle');
  known.commitId = (await send('applyBundle')).commitId;
  await sendAll('publishDrafts discardDrafts rollbackPackage disablePackage enablePackage');
  await sendAll('testConnection createDatasource patchDatasource testDatasource createRecords queryRecords');
  known.id = (await send('createRecord')).id;
  await sendAll('writeRecords updateRecords deleteRecords writeBatch loadSeeds');
  await api.save('permission', { name: 'sales', objects: { note: { allowRead: true } } });
  await sendAll('explainAccess queryRecordsAsMember');
  ok(await api.delete('/meta/permission/sales'));
  await api.save('dataset', { name: 'notes', label: 'Notes', object: 'note', dimensions: [], measures: [NOTES] });
  await api.save('dashboard', { name: 'overview', label: 'Overview', widgets: [] });
  await api.save('report', { name: 'summary', label: 'Summary', dataset: 'notes', values: ['notes'] });
  await sendAll('queryDataset queryDashboard queryReport');
  for (const item of ['report/summary', 'dashboard/overview', 'dataset/notes']) ok(await api.delete(`/meta/${item}`));
  await sendAll('updateRecord setPolicy openChange');
  const [writer, note] = [await api.withRoles('writer', ['author']), await api.read('object', 'note')];
  await writer.save('object', { ...note, label: 'Mine' }, '?change=add-notes');
  known.digest = (await send('getChange')).digest;
  await api.save('object', { ...note, label: 'Theirs' });
  await sendAll('commentOnChange approveChange getChangeFigures resolveConflict dropFromChange');
  await send('closeChange', '?dryRun=true');
  await send('mergeChange');
  await send('renameItem', '?dryRun=true');
  await sendAll('eraseItem resealSecrets adoptDatabase');
  known.organization = 'north';
  await send('removeOrganization', '?dryRun=true');
  const needsTables = ({ tags }) => tags.includes('External tables');
  for (const operation of OPERATIONS.filter(({ method }) => method === 'GET'))
    if (unsent.has(operation.operationId) && !needsTables(operation) && !operation.operationId.startsWith('watch'))
      await send(operation.operationId);
  known.seq = (await send('revertPackageCommit')).data.seq;
  await sendAll('revertCommit deleteRecord deleteItem deleteDatasource deletePackage');
  known.id = (await send('issueToken')).id;
  await sendAll('rotateToken revokeToken');
  expect([...unsent].sort()).toEqual(
    // The example item is an object, which has no copies to rebase.
    [
      ...OPERATIONS.filter(needsTables).map(({ operationId }) => operationId),
      'watchLog',
      'watchItems',
      'rebaseItem',
    ].sort(),
  );
});

it('keeps the names of its schemas, which generated clients use', () => {
  expect(Object.keys(DOCUMENT.components.schemas)).toEqual(
    expect.arrayContaining(['Bundle', 'Commit', 'DatasourceSummary', 'Error', 'Finding', 'ItemDifference', 'Package']),
  );
});

it('offers minSeq on every route that needs a token', () => {
  const lacking = OPERATIONS.filter(
    ({ security, parameters }) => security && !parameters.some(({ name }) => name === 'minSeq'),
  );
  expect(lacking.map(({ operationId }) => operationId)).toEqual([]);
});
