import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { MetaledgerService } from 'metaledger';
import { AppModule } from '../../examples/host-app/app.module';
import { CommitsByActor } from '../../examples/host-app/commits-by-actor';
import { LabelHistory } from '../../examples/host-app/label-history';
import { page } from '../../libs/catalog/src/testing/bodies';
import { ADMIN } from '../../libs/catalog/src/testing/given';
import { Client, ok } from '../support/client';
import { eventually, useSandbox } from '../support/server';

const sandbox = useSandbox();

async function start(options = {}) {
  const service = await MetaledgerService.start({ data: sandbox.folder(), ...options });
  sandbox.defer(() => service.stop());
  const save = (label) => service.commands.save(ADMIN, { type: 'page', name: 'home', body: { label } });
  return { service, projections: service.projections, save };
}

const collecting = (more = {}) => {
  const seen = [];
  return { name: 'all', seen, apply: (commit) => void seen.push(commit), ...more };
};
const seqsOf = ({ seen }) => seen.map(({ seq }) => seq);
const upTo = (last) => Array.from({ length: last }, (_, at) => at + 1);

it("gives every commit once and in order, from the past, from this node and from another's", async () => {
  const data = sandbox.folder();
  const [one, other] = [await start({ data }), await start({ data })];
  await one.save('Before');
  const projection = collecting();
  const saving = Promise.all(upTo(60).map((n) => (n % 2 ? one : other).save(`Label ${n}`)));
  one.projections.add(projection);
  await saving;
  await one.projections.reach('all', 62, 20_000);
  expect(seqsOf(projection)).toEqual(upTo(62));
  expect(projection.seen[1]).toMatchObject({
    actor: 'admin',
    events: [{ event: 'ItemSaved', body: { label: 'Before' } }],
  });
});

it('tells of deployments with their bodies, also of code that returns, and of erasures', async () => {
  const data = sandbox.folder();
  for (const label of ['A', 'B'])
    await (await start({ data, definitions: { pages: [page('about', { label })] } })).service.stop();
  const { service, projections, save } = await start({ data, definitions: { pages: [page('about', { label: 'A' })] } });
  await save('Secret');
  await save('Plain');
  await service.erasure.erase(ADMIN, { type: 'page', name: 'home', reason: 'Asked for' });
  const projection = collecting();
  projections.add(projection);
  await projections.reach('all');
  const events = projection.seen.flatMap((commit) => commit.events);
  const deployed = events.filter(({ event }) => event === 'CodeDeployed');
  expect(deployed.map(({ body }) => body.items.find(({ name }) => name === 'about').body.label)).toEqual([
    'A',
    'B',
    'A',
  ]);
  expect(events.slice(-3)).toMatchObject([{ erased: true }, { body: { label: 'Plain' } }, { event: 'BodiesErased' }]);
  expect(JSON.stringify(projection.seen)).not.toContain('Secret');
});

it('tries one that throws again, with a commit that it has not spoilt, and shows its lag', async () => {
  const { service, projections, save } = await start();
  let isBroken = true;
  const labels = [];
  projections.add({
    name: 'frail',
    apply({ events: [event] }) {
      if (event.event !== 'ItemSaved') return;
      const { label } = event.body;
      event.body.label = 'spoilt';
      if (isBroken) throw new Error('Its index is away.');
      labels.push(label);
    },
  });
  await save('One');
  await save('Two');
  await eventually(() =>
    expect(projections.list()).toEqual([{ name: 'frail', seq: 1, lag: 2, failure: 'Its index is away.' }]),
  );
  expect(await service.metrics.registry.metrics()).toContain('metaledger_projection_lag_commits{projection="frail"} 2');
  await expect(projections.reach('frail', 3, 10)).rejects.toThrow(/did not reach/);
  isBroken = false;
  await projections.reach('frail', 3, 20_000);
  expect([labels, projections.list()]).toEqual([['One', 'Two'], [{ name: 'frail', seq: 3, lag: 0 }]]);
  expect((await service.items.get(ADMIN, { type: 'page', name: 'home' })).item.label).toBe('Two');
});

it('is not ready until one in memory is built, and takes commands all the while', async () => {
  const { service, projections, save } = await start();
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  projections.add({ name: 'stored', position: () => 0, apply: () => gate.then(() => undefined) });
  expect(service.readiness.ready).toBe(true);
  projections.add({ name: 'slow', apply: () => gate.then(() => undefined) });
  expect((await save('One')).seq).toBe(2);
  expect(service.readiness).toMatchObject({ ready: false, reason: expect.stringContaining('"slow"') });
  open();
  await projections.reach('slow');
  expect(service.readiness.ready).toBe(true);
});

it.each([
  ['is ahead of the log', 9],
  ['is that of another log', { seq: 1, hash: 'sha256:other' }],
])('feeds nothing to a store that %s, until it is rebuilt', async (_, stale) => {
  const { projections, save } = await start();
  await save('One');
  let position = stale;
  const projection = collecting({ position: () => position, reset: () => void (position = 0) });
  projections.add(projection);
  await eventually(() => expect(projections.list()[0].failure).toMatch(/Rebuild it/));
  expect(projection.seen).toEqual([]);
  projections.rebuild('all');
  await projections.reach('all');
  expect(seqsOf(projection)).toEqual([1, 2]);
});

it("feeds the example's two providers: one anew at each boot, and one from where it was", async () => {
  const data = sandbox.folder();
  const boot = async () => {
    const keys = new Map([['key', { name: 'operator', roles: ['admin' as const], organizationId: '*' }]]);
    const app = await NestFactory.create(AppModule.with(data, keys), new FastifyAdapter(), { logger: false });
    sandbox.defer(() => app.close());
    await app.listen(0, '127.0.0.1');
    const url = await app.getUrl();
    const labels = async () => (await fetch(`${url}/pages/home/labels`)).json();
    return { app, labels, api: new Client(`${url}/metadata`, 'key') };
  };
  const first = await boot();
  for (const label of ['One', 'Two']) await first.api.save('page', page('home', { label }));
  expect(await first.labels()).toEqual(['One', 'Two']);
  await first.app.close();

  const { app, api, labels } = await boot();
  await eventually(async () => ok(await api.get('/ready')));
  expect(app.get(CommitsByActor).counts.get('operator')).toBe(2);
  await api.save('page', page('home', { label: 'Three' }));
  ok(await api.post('/meta/page/home/erase', { versions: [1], reason: 'Asked for' }));
  expect(await labels()).toEqual(['Two', 'Three']);
  app.get(MetaledgerService).projections.rebuild(app.get(LabelHistory).name);
  expect(await labels()).toEqual(['Two', 'Three']);
});
