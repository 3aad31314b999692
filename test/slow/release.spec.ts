import { openLog, recordsOf, STREAMS } from '@metaledger/event-log';
import { datasource, manifest, object, page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { freePort } from '../support/postgres';
import { describeIf } from '../support/programs';
import { buildRelease } from '../support/release';
import { eventually, useSandbox } from '../support/server';
import { STORES } from '../support/stores';

const sandbox = useSandbox();
const builds = useSandbox(afterAll);
const env = { METALEDGER_SEALING_KEY: 'a key that both nodes share' };
const definitions = { objects: [object('task')] };
let executable;

beforeAll(() => {
  executable = buildRelease(builds.folder());
});

/** Every kind of command that the release has, and a refusal. */
async function useEveryCommand(api, tag) {
  const send = async (method, route, body?) => ok(await api.request(method, route, body));
  const [app, item] = [`/packages/${tag}`, `/meta/page/${tag}`];
  await api.install(tag);
  const { commitId } = await send('POST', '/apply', { manifest: manifest(tag), objects: [object(tag)] });
  await api.save('page', page(tag), `?package=${tag}`);
  for (const [method, route] of [
    ['POST', `${item}/publish`],
    ['DELETE', `${item}?state=draft`],
    ['POST', `${app}/publish-drafts`],
    ['POST', `${app}/discard-drafts`],
  ]) {
    await api.save('page', page(tag, { label: route }), '?mode=draft');
    await send(method, route);
  }
  const { seq } = await send('POST', `${item}/rollback`, { toVersion: 1 });
  await send('POST', `/log/${seq}/revert`);
  await send('POST', `${app}/rollback`, { commitId });
  await api.inOrganization('north').save('page', page(tag));
  for (const route of [app, `${app}/disable`, `${app}/enable`]) await send('PATCH', route, { name: 'Renamed' });
  await api.install(`${tag}.gone`);
  await send('DELETE', `${app}.gone`);
  await send('POST', '/datasources', datasource(tag, { secret: 'marker' }));
  await send('PATCH', `/datasources/${tag}`, { label: 'Changed' });
  await send('POST', '/datasources', datasource(`${tag}_gone`));
  await send('DELETE', `/datasources/${tag}_gone`);
  await send('DELETE', `/tokens/${(await send('POST', '/tokens', { name: `${tag}-gone`, roles: ['reader'] })).id}`);
  const reader = await api.withRoles(tag, ['reader']);
  expect(outcome(await reader.delete(app))).toBe('403 FORBIDDEN');
  return reader.token;
}

async function eventKinds(store, after = {}) {
  const log = await openLog(store);
  const [kinds, heads] = [new Set(), {}];
  for (const stream of STREAMS) {
    for await (const { seq, header } of recordsOf(log, stream)) {
      heads[stream] = seq;
      if (seq > (after[stream] ?? 0))
        for (const { event } of JSON.parse(header).events) kinds.add(`${stream} ${event}`);
    }
  }
  await log.close();
  return { kinds, heads };
}

async function served(api) {
  const head = await api.head();
  const routes = ['/export', '/export?at=9&include=code', '/packages', '/tokens', '/meta/page/new/history'];
  const replies = await Promise.all(routes.map(async (route) => ok(await api.get(route))));
  return [head, ...replies, ok(await api.get('/log/refusals')).refusals.map(({ requestId }) => requestId)];
}

for (const { kind, available, create } of STORES) {
  describeIf(available)(`beside the last release, on ${kind}`, () => {
    it('a deployment rolls forward and back, and both builds serve the same', async () => {
      const store = await create(sandbox);
      const old = await sandbox.start({ store, env, definitions, executable });
      const oldToken = await useEveryCommand(old, 'old');
      const written = await eventKinds(store);

      const current = await sandbox.start({ store, env, definitions: { objects: [object('task', { label: 'New' })] } });
      const newToken = await useEveryCommand(current, 'new');
      expect((await eventKinds(store, written.heads)).kinds).toEqual(written.kinds);
      await Promise.all(
        [old, current].flatMap((node, n) => ['a', 'b', 'c'].map((name) => node.save('page', page(name + n)))),
      );
      expect(await served(old)).toEqual(await served(current));
      ok(await new Client(old.url, newToken).get('/me'));
      ok(await new Client(current.url, oldToken).get('/me'));

      await old.restart();
      await useEveryCommand(old, 'back');
      await current.restart();
      expect(await served(old)).toEqual(await served(current));
    });

    it('the release opens a secret that this build sealed', async () => {
      const store = await create(sandbox);
      const old = await sandbox.start({ store, env, executable });
      const config = { url: `postgres://crm@127.0.0.1:${await freePort()}/crm` };
      const current = await sandbox.start({ store, env });
      const { seq } = ok(
        await current.post('/datasources', { name: 'crm', driver: 'postgres', config, secret: 'marker' }),
      ).data;
      ok(await old.get(`/me?minSeq=${seq}`));
      expect(ok(await old.post('/datasources/crm/test')).data.error).toContain('ECONNREFUSED');
    });

    it("a copy that the release stored starts from the environment's body at its first save", async () => {
      const store = await create(sandbox);
      const old = await sandbox.start({ store, executable });
      await old.save('page', page('home', { description: 'First' }));
      await old.inOrganization('north').save('page', page('home', { description: 'First', label: 'North' }));
      await old.save('page', page('home', { description: 'Second' }));
      await old.inOrganization('north').save('page', page('home', { description: 'First', label: 'Ours' }));
      const north = (await sandbox.start({ store })).inOrganization('north');
      ok(await north.post('/meta/page/home/rebase'));
      expect(await north.read('page', 'home')).toMatchObject({ description: 'Second', label: 'Ours' });
    });

    it.each([
      ['a policy', 'PUT', '/policy', { requiredApprovals: 1 }],
      ['a change', 'POST', '/changes', { name: 'first' }],
      ['the rename of a field', 'POST', '/meta/object/deal/rename', { field: 'title', to: 'subject' }],
      ['an erasure', 'POST', '/meta/object/deal/erase', { reason: 'A test' }],
      ['a reseal', 'POST', '/secrets/reseal', {}],
      ['a stored extension', 'PUT', '/meta/object_extension/deal', { extend: 'deal', fields: {} }],
      ["an organization's object", 'PUT', '/meta/object/visit', object('visit'), { 'x-organization-id': 'north' }],
    ])('%s stops the release, so a new capability cannot be ignored', async (...[, method, route, body, headers]) => {
      const store = await create(sandbox);
      const old = await sandbox.start({ store, executable });
      for (const label of ['First', 'Second']) await old.save('object', object('deal', { label }));
      ok(await (await sandbox.start({ store })).request(method, route, body, headers));
      await eventually(async () => expect((await old.get('/ready')).status).toBe(503));
      expect((await old.trySave('page', page('home'))).body.message).toMatch(/newer Metaledger/);
      await expect(old.restart()).rejects.toThrow(/newer Metaledger/);
    });
  });
}
