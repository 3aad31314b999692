import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { datasource, externalDatasource, manifest, page } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { OPERATIONS } from '../support/declared-replies';
import { useNodes } from '../support/in-process';

const sandbox = useNodes();

/** The writes that leave alone what the environment serves. */
const EXEMPT =
  `planBundle discardDrafts setPolicy issueToken rotateToken revokeToken testConnection testDatasource draftFromTable
  snapshotTables validateTables queryRecords createRecord createRecords updateRecord deleteRecord openChange
  commentOnChange approveChange resolveConflict dropFromChange closeChange rebaseItem eraseItem resealSecrets
  refreshDraft adoptDatabase removeOrganization updateRecords deleteRecords writeRecords writeBatch loadSeeds
  explainAccess queryRecordsAsMember queryDataset queryDashboard queryReport`.split(/\s+/);

it('holds every write route to the required approvals, and lets an admin override each', async () => {
  const api = await sandbox.start();
  mkdirSync(join(api.data, 'datasources'), { recursive: true });
  new Database(join(api.data, 'datasources/old.db')).exec('create table sites (id integer primary key)').close();
  await api.save('datasource', externalDatasource('old', { driver: 'sqlite', config: { filename: 'old.db' } }));
  const apply = async (id, ...pages) => ok(await api.post('/apply', { manifest: manifest(id), pages }));
  const first = await apply('app', page('home'), page('gone'));
  const [second, third] = [await apply('app', page('a')), await apply('app', page('b'))];
  await apply('off');
  ok(await api.patch('/packages/off/disable'));
  await api.save('datasource', datasource('spare'));
  for (const name of ['one', 'two']) await api.save('page', page(name), '?mode=draft&package=app');
  ok(await api.post('/changes', { name: 'unapproved' }));
  await api.save('page', page('merged'), '?change=unapproved');
  ok(await api.put('/policy', { requiredApprovals: 1 }));

  const writes = {
    saveItem: ['PUT', '/meta/page/home', page('home', { label: 'direct' })],
    renameItem: ['POST', '/meta/page/home/rename', { to: 'start' }],
    rollbackItem: ['POST', '/meta/page/home/rollback', { toVersion: 1 }],
    publishItem: ['POST', '/meta/page/one/publish'],
    publishDrafts: ['POST', '/packages/app/publish-drafts'],
    deleteItem: ['DELETE', '/meta/page/gone'],
    applyBundle: ['POST', '/apply', { pages: [page('applied')] }],
    revertCommit: ['POST', `/log/${third.seq}/revert`],
    revertPackageCommit: ['POST', `/packages/app/commits/${second.commitId}/revert`],
    rollbackPackage: ['POST', '/packages/app/rollback', { commitId: first.commitId }],
    installPackage: ['POST', '/packages', manifest('new')],
    updatePackage: ['PATCH', '/packages/new', { version: '2.0.0' }],
    enablePackage: ['PATCH', '/packages/off/enable'],
    disablePackage: ['PATCH', '/packages/off/disable'],
    deletePackage: ['DELETE', '/packages/new'],
    createDatasource: ['POST', '/datasources', datasource('fresh')],
    patchDatasource: ['PATCH', '/datasources/spare', { label: 'Spare' }],
    deleteDatasource: ['DELETE', '/datasources/spare'],
    importTable: ['POST', '/datasources/old/external/tables/sites/import'],
    mergeChange: ['POST', '/changes/unapproved/merge'],
  };
  expect([...Object.keys(writes), ...EXEMPT].sort()).toEqual(
    OPERATIONS.filter(({ method }) => method !== 'GET')
      .map(({ operationId }) => operationId)
      .sort(),
  );
  ok(await api.post('/changes', { name: 'trial' }));
  for (const [id, [method, route, body]] of Object.entries(writes)) {
    const send = (query) => api.request(method, `${route}${query}`, body);
    expect([id, outcome(await send(''))]).toEqual([id, '403 APPROVAL_REQUIRED']);
    ok(await send('?dryRun=true'));
    if (!/^publish|^merge|deletePackage/.test(id)) ok(await send('?change=trial&dryRun=true'));
    expect([id, outcome(await send('?override=true'))]).toEqual([id, '400 INVALID_REQUEST']);
    ok(await send(`?override=true&message=${id}`));
    expect(ok(await api.get('/log?order=desc&limit=1')).commits).toMatchObject([{ message: id, override: true }]);
  }

  const lead = await api.withRoles('lead', ['publisher']);
  expect(outcome(await lead.trySave('page', page('x'), '?override=true&message=Mine'))).toBe('403 FORBIDDEN');
  await lead.save('page', page('x'), '?mode=draft');
  await lead.inOrganization('north').save('page', page('x'));
});

it('promotes files through a change on the command line, and counts each approver once', async () => {
  const api = await sandbox.start();
  const [deployer, lead, owner] = await Promise.all(
    ['deployer', 'lead', 'owner'].map((name) => api.withRoles(name, ['publisher'])),
  );
  ok(await api.put('/policy', { requiredApprovals: 2 }));
  const folder = sandbox.folder({
    'manifest.json': manifest('app'),
    'home.page.json': page('home', { label: 'Start\u001b[2J' }),
  });
  const run = async (who, ...args) => {
    const { status, stdout, stderr } = await sandbox.cli(args, who);
    return `${status} ${stdout}${stderr}`;
  };
  expect(await run(deployer, 'apply', folder)).toMatch(/^1 .*APPROVAL_REQUIRED/s);
  expect(await run(deployer, 'apply', folder, '--change', 'v1', '-m', 'First')).toMatch(
    /^0 .*Put in the change v1: 1 new/s,
  );
  expect(await run(lead, 'change', 'list')).toMatch(/v1 +- +open +2 +deployer +First/);
  expect(await run(lead, 'change', 'approve', 'v1')).toMatch(/label: "Start\\u001b.*Approved v1/s);
  await run(lead, 'change', 'approve', 'v1', '-m', 'Twice');
  expect(await run(lead, 'change', 'merge', 'v1')).toMatch(/^1 .*it has 1/s);
  const { digest } = JSON.parse((await sandbox.cli(['change', 'show', 'v1', '--json'], owner)).stdout);
  await run(owner, 'change', 'approve', 'v1', '--digest', digest);
  expect(await run(deployer, 'change', 'merge', 'v1')).toMatch(/^0 .*Merged v1/s);
  expect(await run(api, 'log', '--limit', '1')).toContain(
    'ChangeMerged v1 (written by deployer) (approved by lead, owner)',
  );
  const [{ events }] = ok(await api.get('/log?order=desc&limit=1')).commits;
  expect(events).toContainEqual(
    expect.objectContaining({ change: 'v1', authors: ['deployer'], approvers: ['lead', 'owner'] }),
  );
  expect((await api.read('page', 'home'))._packageId).toBe('app');
});
