import { type CallHandler, Catch, Logger, ValidationPipe, VersioningType } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Test } from '@nestjs/testing';
import { Clock, MetaledgerModule, MetaledgerService } from 'metaledger';
import { firstValueFrom, map, take, toArray } from 'rxjs';
import { AppModule } from '../../examples/host-app/app.module';
import { datasource, object, page } from '../../libs/catalog/src/testing/bodies';
import { ADMIN } from '../../libs/catalog/src/testing/given';
import { Client, ok, outcome } from '../support/client';
import { useSandbox } from '../support/server';

const sandbox = useSandbox();

@Catch()
class HostFilter {
  catch(error, host) {
    host.switchToHttp().getResponse().status(418).send({ hostError: error.message });
  }
}

async function listen(app) {
  sandbox.defer(() => app.close());
  await app.listen(0, '127.0.0.1');
  return app.getUrl();
}

describe.each([
  ['Express', () => new ExpressAdapter()],
  ['Fastify', () => new FastifyAdapter()],
])('a host on %s', (_, adapter) => {
  async function startExample() {
    const keys = new Map([
      ['key-1', { name: 'operator', roles: ['admin' as const], organizationId: '*' }],
      ['key-2', { name: 'viewer', roles: ['reader' as const], organizationId: '*' }],
    ]);
    const app = await NestFactory.create(AppModule.with(sandbox.folder(), keys), adapter(), { logger: false });
    app.useGlobalPipes(
      new ValidationPipe({ whitelist: true, forbidNonWhitelisted: true, validateCustomDecorators: true }),
    );
    app.useGlobalFilters(new HostFilter());
    app.useGlobalInterceptors({
      intercept: (_context, next: CallHandler) => next.handle().pipe(map((wrapped) => ({ wrapped }))),
    });
    const url = await listen(app);
    const as = (key) => new Client(`${url}/metadata`, undefined, { 'x-api-key': key });
    return { url, api: as('key-1'), as, service: app.get(MetaledgerService) };
  }

  it('serves our routes under its prefix, with its own authentication', async () => {
    const { api, as, url } = await startExample();
    await api.save('page', page('home'));
    expect(ok(await api.get('/meta/page/home/history')).events[0].actor).toBe('operator');
    expect(outcome(await as('key-2').trySave('page', page('other')))).toBe('403 FORBIDDEN');
    expect(outcome(await as('wrong').get('/meta'))).toBe('401 UNAUTHENTICATED');
    expect(outcome(await api.put('/meta/page/home', '{"name": '))).toBe('400 INVALID_REQUEST');
    expect(outcome(await api.post('/meta/page/home/publish'))).toBe('404 NO_DRAFT');
    expect(ok(await api.get('/openapi.json')).servers).toEqual([{ url: '/metadata' }]);
    expect(await (await fetch(`${url}/metadata/docs`)).text()).toContain('/metadata/docs/swagger-ui.css');
    expect((await api.get('/log/export')).text).toContain('"name":"home"');
  });

  it("refuses a POST that another origin's page could forge with the user's cookie", async () => {
    const { api, url } = await startExample();
    const post = async (headers) => outcome(await api.post('/apply', { pages: [page('home')] }, headers));
    const form = { 'content-type': 'text/plain', cookie: 'session=1' };
    expect(await post({ ...form, 'sec-fetch-site': 'cross-site' })).toBe('403 FORBIDDEN');
    expect(await post({ ...form, origin: 'http://other.example' })).toBe('403 FORBIDDEN');
    expect(await api.names('page')).toEqual([]);
    expect([
      await post({ ...form, origin: url }),
      await post({ ...form, 'sec-fetch-site': 'same-origin', origin: 'https://proxy.example' }),
      await post({ ...form, 'sec-fetch-site': 'cross-site', 'content-type': 'application/json' }),
      await post({ 'content-type': 'text/plain', 'sec-fetch-site': 'cross-site' }),
    ]).toEqual(['200', '200', '200', '200']);
  });

  it('keeps its own routes, limits, interceptors and errors, while ours keep ours', async () => {
    const { api, url } = await startExample();
    const post = (body) =>
      fetch(`${url}/pages`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(body),
      });
    expect(await (await post({ name: 'home' })).json()).toEqual({ wrapped: { seq: 2 } });
    expect(await (await fetch(`${url}/pages`)).json()).toEqual({ wrapped: ['home'] });
    expect((await post({ name: 'Bad Name' })).status).toBe(418);

    const pages = Array.from({ length: 8 }, (_, n) => page(`p${n}`, { description: 'x'.repeat(300_000) }));
    expect(ok(await api.post('/apply', { pages })).changes).toHaveLength(8);
    expect((await post({ name: 'large', padding: 'x'.repeat(1_100_000) })).status).toBe(418);
  });

  it('has its own type judged, and its connections reserved and serving', async () => {
    const { api, service } = await startExample();
    expect(outcome(await api.trySave('shortcut', { name: 'go', keys: 'g h', opens: 'home' }))).toBe(
      '422 INVALID_METADATA',
    );
    ok(await api.post('/apply', { shortcuts: [{ name: 'go', keys: 'g h', opens: 'home' }], pages: [page('home')] }));
    expect(outcome(await api.delete('/meta/page/home'))).toBe('409 ITEM_IN_USE');

    await api.save('object', object('note', { datasource: 'scratch' }));
    expect(ok(await api.post('/data/note', { title: 'kept' })).record.title).toBe('kept');
    expect(outcome(await api.trySave('datasource', datasource('scratch')))).toBe('403 NOT_OVERRIDABLE');

    const remote = object('remote', { datasource: 'late', external: {} });
    expect(outcome(await api.trySave('object', remote))).toBe('422 INVALID_METADATA');
    await service.registerConnection({ name: 'late', schemaMode: 'external' });
    const { seq } = await api.save('object', remote);
    expect(await api.names('datasource', `?at=${seq}`)).toEqual(['default', 'late', 'scratch']);
    expect(outcome(await api.get('/data/remote'))).toBe('503 DATASOURCE_UNAVAILABLE');
  });

  it("is not changed by the host's URI versioning, nor by a pipe that rewrites every value", async () => {
    const options = { prefix: 'metadata', data: sandbox.folder(), adminToken: 'secret' };
    const app = await NestFactory.create(MetaledgerModule.forRoot(options), adapter(), { logger: false });
    app.enableVersioning({ type: VersioningType.URI, defaultVersion: '1' });
    app.useGlobalPipes({ transform: (value) => (['string', 'object'].includes(typeof value) ? 'rewritten' : value) });
    const url = await listen(app);
    const api = new Client(`${url}/metadata`, 'secret');
    await api.save('page', page('large', { description: 'x'.repeat(200_000) }), '?mode=draft');
    ok(await api.post('/meta/page/large/publish', { message: 'Reviewed' }));
    expect((await api.put('/meta/doc/big', '{"id": 12345678901234567890}')).body.message).toMatch(/exactly/);
    const [script] = /\/metadata\/console\/assets\/[^"]+\.js/.exec(
      await (await fetch(`${url}/metadata/console`)).text(),
    );
    const response = await fetch(url + script);
    // Fastify does not close while a reply is unread.
    await response.text();
    const { status, headers } = response;
    expect([status, headers.get('content-encoding'), headers.get('cache-control')]).toEqual([
      200,
      'gzip',
      expect.stringContaining('immutable'),
    ]);
  });

  it('works in a testing module, under a global prefix, with the pages switched off', async () => {
    const options = {
      data: sandbox.folder(),
      adminToken: 'secret',
      console: false,
      docs: false,
      definitions: { pages: [page('coded')] },
    };
    const app = (
      await Test.createTestingModule({ imports: [MetaledgerModule.forRoot(options)] }).compile()
    ).createNestApplication(adapter(), { logger: false });
    const url = await listen(app.setGlobalPrefix('v2'));
    const api = new Client(`${url}/v2`, 'secret');
    await api.save('page', page('large', { description: 'x'.repeat(300_000) }));
    expect(await api.names('page')).toEqual(['coded', 'large']);
    expect([(await fetch(`${url}/v2/console`)).status, (await fetch(`${url}/v2/docs`)).status]).toEqual([404, 404]);
  });
});

describe('the injectable service', () => {
  async function start() {
    const service = await MetaledgerService.start({ data: sandbox.folder() });
    sandbox.defer(() => service.stop());
    return service;
  }

  it('takes its time from a clock that a test can replace', async () => {
    let now = new Date('2030-01-01T00:00:00Z');
    const node = await Test.createTestingModule({ imports: [MetaledgerModule.forRoot({ data: sandbox.folder() })] })
      .overrideProvider(Clock)
      .useValue({ now: () => now })
      .compile();
    sandbox.defer(() => node.close());
    const service = node.get(MetaledgerService);
    const { token } = await service.tokens.issue(ADMIN, { name: 'brief', roles: ['reader'], expiresAt: '2030-01-02' });
    expect((await service.log.page(ADMIN)).commits).toMatchObject([{ ts: now.toISOString() }]);
    expect(service.authenticate(`Bearer ${token}`)).toMatchObject({ name: 'brief' });
    now = new Date('2030-01-03T00:00:00Z');
    expect(() => service.authenticate(`Bearer ${token}`)).toThrow(/expired/);
  });

  it("starts in silence, and leaves the host's logger working", async () => {
    const lines = [];
    const note = (message) => lines.push(message);
    Logger.overrideLogger({ log: note, warn: note, error: note });
    sandbox.defer(() => Logger.overrideLogger(false));
    const starting = Promise.all([start(), start()]);
    new Logger('Host').log('during');
    await starting;
    await expect(MetaledgerService.start({ definitions: '/no/such/folder' })).rejects.toThrow(/no such file/);
    new Logger('Host').log('after');
    expect(lines).toEqual(['during', 'after']);
  });

  it('offers the feed as an Observable, from the past into the present', async () => {
    const service = await start();
    const save = (name) => service.commands.save(ADMIN, { type: 'page', name, body: page(name) });
    await save('before');
    const seen = firstValueFrom(service.log.watch(ADMIN, { after: 1 }).pipe(take(2), toArray()));
    await save('after');
    expect((await seen).map(({ seq, events }) => [seq, events[0].name])).toEqual([
      [2, 'before'],
      [3, 'after'],
    ]);
  });

  it('holds each call to the roles of its caller, and shares no object with it', async () => {
    const service = await start();
    const request = { type: 'page', name: 'home', body: page('home') };
    await expect(service.commands.save({ name: 'viewer', roles: ['reader'] }, request)).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
    await service.commands.save(ADMIN, request);
    request.body.label = 'changed by the host';
    (await service.items.get(ADMIN, request)).item.label = 'changed by the host';
    expect(service.items.layers(ADMIN, request).effective).toEqual(page('home'));
  });
});
