import { ROLES } from '@metaledger/catalog';
import { dashboard, dataset, datasource, manifest, object, page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import type { Server } from '../support/server';

const sandbox = useNodes(afterAll);

const EVERYONE = ROLES.filter((role) => role !== 'admin');
const READERS = ['reader', 'author', 'publisher', 'auditor'];
const AUTHORS = ['author', 'publisher'];
const HISTORIANS = [...AUTHORS, 'auditor'];
const [PUBLISHER, AUDITOR, WRITER] = [['publisher'], ['auditor'], ['data-writer']];
const DATA_READERS = ['data-reader', ...WRITER];

/** For each operation, who besides an admin may call it on a page. */
// prettier-ignore
const ALLOWED = {
  getHealth: EVERYONE, getReadiness: EVERYONE, getDiscovery: EVERYONE, getOpenApi: EVERYONE, getMe: EVERYONE,
  listTypes: READERS, listItems: READERS, getItem: READERS, getPublished: READERS, getReferences: READERS,
  searchItems: READERS, listDiagnostics: READERS, listPackages: READERS, getPackage: READERS, getMetrics: READERS,
  listChanges: HISTORIANS, getChange: HISTORIANS, openChange: AUTHORS, commentOnChange: AUTHORS, closeChange: AUTHORS,
  resolveConflict: AUTHORS, dropFromChange: AUTHORS, approveChange: PUBLISHER, mergeChange: PUBLISHER,
  watchItems: READERS, getPolicy: READERS, setPolicy: [],
  listDrafts: AUTHORS, getLayers: AUTHORS, exportPackage: AUTHORS, discardDrafts: AUTHORS, planBundle: AUTHORS,
  getHistory: HISTORIANS, diffItem: HISTORIANS, listPackageCommits: HISTORIANS,
  saveItem: PUBLISHER, deleteItem: PUBLISHER, publishItem: PUBLISHER, rollbackItem: PUBLISHER, renameItem: PUBLISHER, rebaseItem: PUBLISHER, applyBundle: PUBLISHER,
  installPackage: PUBLISHER, updatePackage: PUBLISHER, enablePackage: PUBLISHER, disablePackage: PUBLISHER,
  deletePackage: PUBLISHER, publishDrafts: PUBLISHER, revertPackageCommit: PUBLISHER, rollbackPackage: PUBLISHER,
  revertCommit: PUBLISHER,
  getAudit: AUDITOR, exportCatalog: AUDITOR, listCommits: AUDITOR, getHead: AUDITOR, diffCatalog: AUDITOR,
  listRefusals: AUDITOR, exportLog: AUDITOR, watchLog: AUDITOR, listTokens: AUDITOR, listCommitEvents: AUDITOR,
  getVerifierKey: AUDITOR, getCheckpoint: AUDITOR, proveConsistency: AUDITOR, proveCommit: AUDITOR, getEvidence: AUDITOR,
  eraseItem: [], resealSecrets: [], adoptDatabase: [], refreshDraft: AUTHORS,
  listOrganizations: [...PUBLISHER, ...AUDITOR], removeOrganization: [],
  getMyPermissions: EVERYONE, getAccess: AUDITOR, getGrants: READERS, explainAccess: [], queryRecordsAsMember: [],
  listDatasources: AUDITOR, getDatasource: AUDITOR, listDrivers: AUDITOR, listTables: AUDITOR,
  findRecords: DATA_READERS, queryRecords: DATA_READERS, getRecord: DATA_READERS,
  queryDataset: DATA_READERS, queryDashboard: DATA_READERS, queryReport: DATA_READERS, getChangeFigures: [],
  createRecord: WRITER, createRecords: WRITER, updateRecord: WRITER, deleteRecord: WRITER,
  updateRecords: WRITER, deleteRecords: WRITER, writeRecords: WRITER, writeBatch: WRITER, loadSeeds: [],
  createDatasource: [], patchDatasource: [], deleteDatasource: [], testConnection: [], testDatasource: [],
  draftFromTable: [], importTable: [], snapshotTables: [], validateTables: [], issueToken: [], rotateToken: [], revokeToken: [],
};

let api: Server;
let operations;
const clients: Record<string, Client> = {};

beforeAll(async () => {
  api = await sandbox.start();
  for (const role of ROLES) clients[role] = await api.withRoles(`${role}-bot`, [role]);
  operations = Object.entries(ok(await api.get('/openapi.json')).paths).flatMap(([path, methods]) =>
    Object.entries(methods as object).map(([method, { operationId }]) => ({
      id: operationId,
      method: method.toUpperCase(),
      path,
    })),
  );
});

async function statusOf({ url, token }: Client, { method, path }, type = 'page') {
  const filled = path
    .replace('{type}', type)
    .replace('{seq}', '1')
    .replace(/\{\w+\}/g, 'absent');
  const response = await fetch(url + filled, {
    method,
    headers: token ? { authorization: `Bearer ${token}` } : {},
    body: method === 'GET' ? undefined : '{}',
  });
  await response.body?.cancel();
  return response.status;
}

async function whoMay(operation, type?) {
  const statuses = await Promise.all(ROLES.map((role) => statusOf(clients[role], operation, type)));
  expect(statuses.filter((status) => status >= 500 || status === 401)).toEqual([]);
  return ROLES.filter((_, at) => statuses[at] !== 403).sort();
}

it('tries every route with every role, and has an entry for each', async () => {
  expect(operations.map(({ id }) => id).sort()).toEqual(Object.keys(ALLOWED).sort());
  for (const operation of operations)
    expect([operation.id, await whoMay(operation)]).toEqual([operation.id, [...ALLOWED[operation.id], 'admin'].sort()]);
});

it('lets only an auditor read a datasource, and only an admin change one, on the routes of items', async () => {
  for (const operation of operations.filter(
    ({ path, id }) => path.includes('{type}') && !['rollbackItem', 'renameItem'].includes(id),
  )) {
    const expected = operation.method === 'GET' ? ALLOWED[operation.id].filter((role) => role === 'auditor') : [];
    expect([operation.id, await whoMay(operation, 'datasources')]).toEqual([
      operation.id,
      [...expected, 'admin'].sort(),
    ]);
  }
});

it('needs a token on all but four routes', async () => {
  const open = [];
  for (const operation of operations)
    if ((await statusOf(new Client(api.url), operation)) !== 401) open.push(operation.id);
  expect(open).toEqual(['getHealth', 'getReadiness', 'getDiscovery', 'getOpenApi']);
});

it('lets an author draft and rehearse, and keeps drafts and the past from a reader', async () => {
  const { author, reader } = clients;
  await author.save('page', page('draft'), '?mode=draft');
  ok(await author.post('/meta/page/draft/publish?dryRun=true'));
  ok(await author.post('/apply?dryRun=true', { manifest: manifest('app'), pages: [page('other')] }));
  for (const query of ['/draft?state=draft', '/draft?preview=draft', '?preview=draft', '?at=1'])
    expect(outcome(await reader.get(`/meta/page${query}`))).toBe('403 FORBIDDEN');
  expect(ok(await reader.get('/meta/_search?q=draft')).items).toEqual([]);
  expect(ok(await author.delete('/meta/page/draft?state=draft')).reset).toBe(true);
});

it('shows a publisher no datasource through a list, a fault or a package', async () => {
  ok(
    await api.post('/apply', {
      manifest: manifest('data'),
      datasources: [datasource('hidden_one', { driver: 'unknown' })],
      pages: [page('shown')],
    }),
  );
  await api.save('datasource', datasource('hidden_two'), '?mode=draft&package=data');
  for (const route of [
    '/meta/_search',
    '/meta/_drafts',
    '/meta/diagnostics',
    '/packages/data/export',
    '/packages/data/commits',
  ]) {
    expect([
      route,
      (await api.get(route)).text.includes('hidden_'),
      JSON.stringify(ok(await clients.publisher.get(route))).includes('hidden_'),
    ]).toEqual([route, true, false]);
  }
  expect(outcome(await clients.publisher.post('/packages/data/publish-drafts'))).toBe('403 FORBIDDEN');
  expect(outcome(await clients.publisher.patch('/packages/data/disable'))).toBe('403 FORBIDDEN');
  expect(outcome(await clients.publisher.delete('/packages/data'))).toBe('403 FORBIDDEN');
});

it('keeps a token that is bound to one organization inside it, even as an admin', async () => {
  const north = api.inOrganization('north');
  await api.install('shared');
  ok(await api.post('/apply', { objects: [object('deal')], datasets: [dataset('metrics', 'deal')] }));
  const { seq } = await north.save(
    'dashboard',
    dashboard('north_board', 'metrics', { odd: 1 }),
    '?package=shared&message=north_secret',
  );
  await north.save('page', page('north_page'), '?mode=draft');
  await north.trySave('dashboard', dashboard('north_refused', 'nothing'));
  await api.delete('/meta/dataset/metrics');
  ok(
    await api.post('/apply?message=north_secret&package=shared', {
      pages: [{ ...page('north_mixed'), _organizationId: 'north' }, page('for_all')],
    }),
  );

  const south = await api.withRoles('south-bot', ['admin'], { organizationId: 'south' });
  const routes = [
    '/meta/_search',
    '/meta/_drafts',
    '/meta/diagnostics',
    '/meta/dataset/metrics/references',
    '/log',
    '/log/diff?from=1',
    '/log/refusals',
    '/export',
    '/packages/shared/export',
    '/meta/page/for_all/history',
    '/packages/shared/commits',
  ];
  for (const route of routes)
    expect([
      route,
      (await api.get(route)).text.includes('north'),
      JSON.stringify(ok(await south.get(route))).includes('north'),
    ]).toEqual([route, true, false]);

  await south.save('dashboard', dashboard('own', 'metrics'));
  expect(outcome(await south.post(`/log/${seq}/revert`))).toBe('404 COMMIT_NOT_FOUND');
  const forbidden = [
    south.inOrganization('north').get('/meta/page'),
    south.post('/apply', { pages: [{ ...page('x'), _organizationId: 'north' }] }),
    south.patch('/packages/shared/disable'),
    ...['/tokens', '/datasources', '/meta/datasource', '/log/export', '/data/deal'].map((route) => south.get(route)),
  ];
  expect((await Promise.all(forbidden)).map(outcome)).toEqual(Array(8).fill('403 FORBIDDEN'));
});
