import { once } from 'node:events';
import { request } from 'node:http';
import { Client as McpClient, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Controller, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { MetaledgerModule } from 'metaledger';
import {
  choice,
  dashboard,
  dataset,
  datasource,
  extension,
  object,
  page,
  text,
  widget,
} from '../../libs/catalog/src/testing/bodies';
import { Client, ok } from '../support/client';
import { useNodes } from '../support/in-process';
import { ADMIN_TOKEN, EXECUTABLE } from '../support/server';

const sandbox = useNodes();
const change = 'proposal';

async function connected(transport, options = {}) {
  const client = new McpClient({ name: 'test', version: '1.0.0' }, options);
  await client.connect(transport);
  sandbox.defer(() => client.close());
  const attempt = async (name, input = {}) => {
    const { isError = false, content } = await client.callTool({ name, arguments: input });
    const [{ text: said }] = content;
    return { isError, said, ...(said.startsWith('{') && JSON.parse(said)) };
  };
  const call = async (name, input?) => {
    const result = await attempt(name, input);
    if (result.isError) throw new Error(`${name} failed: ${result.said}`);
    return result;
  };
  const save = (type, body) => call('save_item', { type, name: body.name, body, change });
  return { client, attempt, call, save };
}

function agentOf({ url, token, headers }: Client, options?) {
  const requestInit = { headers: { authorization: `Bearer ${token}`, ...headers } };
  return connected(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }), options);
}

async function start(options = {}) {
  const api = await sandbox.start(options);
  const agent = await agentOf(api);
  await agent.call('open_change', { name: change });
  return { api, agent };
}

it('builds an app from its own examples, which goes live only when a person merges it', async () => {
  const { api, agent } = await start();
  for (const type of ['object', 'object_extension', 'view', 'dataset', 'dashboard', 'app']) {
    const { example } = await agent.call('get_schema', { type });
    expect([type, (await agent.save(type, example)).findings]).toEqual([type, []]);
  }
  await agent.call('rename', { type: 'object', name: 'ticket', field: 'hours', to: 'effort', change });
  const { usedBy } = await agent.call('get_references', { type: 'dataset', name: 'ticket_figures', change });
  expect(usedBy[0]).toMatchObject({ type: 'dashboard', name: 'support' });
  expect([(await agent.call('search_items', { type: 'app', change })).total, await api.names('app')]).toEqual([1, []]);
  expect(await agent.call('review_change', { change })).toMatchObject({
    ready: true,
    url: `${api.url}/console#/changes/${change}`,
  });
  ok(await api.post(`/changes/${change}/merge`));
  expect((await api.read('dataset', 'ticket_figures')).measures[1].field).toBe('effort');
});

it('gives findings with their hints, for a refusal and for an edit that leaves something broken', async () => {
  const { agent } = await start({ definitions: { pages: [page('coded')] } });
  const refused = await agent.attempt('save_item', { type: 'page', name: 'coded', body: page('coded'), change });
  expect(refused).toMatchObject({
    isError: true,
    findings: [{ rule: 'code-defined', hint: expect.stringMatching(/\w/) }],
  });
  expect((await agent.save('dashboard', dashboard('sales', 'absent'))).message).toContain('cannot be accepted');
  expect(await agent.call('review_change', { change })).toMatchObject({
    ready: false,
    findings: [{ path: 'widgets.chart.dataset', hint: expect.stringContaining('search_items') }],
  });
  const misshapen = { type: 'page', name: 'odd', body: { label: 1 }, change };
  expect((await agent.attempt('save_item', misshapen)).findings[0].hint).toContain('get_schema');
  expect((await agent.attempt('get_item', { type: 'dashboard', name: 'sales' })).hint).toContain('"change"');
  expect((await agent.call('get_diagnostics', { change })).total).toBe(1);
  await agent.call('delete_item', { type: 'dashboard', name: 'sales', change });
  expect((await agent.call('review_change', { change })).errors).toBe(0);
});

it("writes only to a change, and reaches no secret or record, even with an admin's token", async () => {
  const api = await sandbox.start();
  await api.save('object', object('deal'));
  await api.save('datasource', datasource('warehouse'));
  ok(await api.post('/data/deal', { title: 'One' }));
  const agent = await agentOf(api);
  const { seq } = await api.head();
  const item = { type: 'object', name: 'deal' };
  const writes = {
    save_item: { body: object('deal') },
    patch_item: { edits: [{ op: 'set', path: 'label', value: 'x' }] },
    delete_item: {},
    rename: { to: 'sale' },
  };
  for (const [name, input] of Object.entries(writes))
    for (const given of [undefined, '', 'absent', null])
      expect([name, (await agent.attempt(name, { ...item, ...input, change: given })).isError]).toEqual([name, true]);
  expect((await api.head()).seq).toBe(seq);

  await agent.call('open_change', { name: change });
  for (const [name, input] of Object.entries(writes))
    expect((await agent.attempt(name, { type: 'datasources', name: 'warehouse', ...input, change })).code).toBe(
      'FORBIDDEN',
    );
  await agent.call('delete_item', { ...item, change });
  expect(ok(await api.get(`/changes/${change}`)).findings).toMatchObject([{ rule: 'records-affected', count: 1 }]);
  expect((await agent.call('review_change', { change })).said).not.toContain('"count"');

  const { tools } = await agent.client.listTools();
  expect(JSON.stringify(tools).length).toBeLessThan(12_000);
  const writing = tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
  expect(writing).toEqual(['open_change', ...Object.keys(writes)]);
});

it("keeps to the token's roles and organization", async () => {
  const { api } = await start();
  await api.save('page', page('home'));
  await expect(agentOf(new Client(api.url, 'wrong'))).rejects.toThrow();
  const reader = await agentOf(await api.withRoles('reader', ['reader']));
  expect((await reader.attempt('open_change', { name: 'mine' })).code).toBe('FORBIDDEN');
  expect((await reader.attempt('get_item', { type: 'page', name: 'home', change })).code).toBe('FORBIDDEN');

  const tenant = await agentOf(await api.withRoles('tenant', ['author'], { organizationId: 'north' }));
  expect((await tenant.attempt('review_change', { change })).code).toBe('RESOURCE_NOT_FOUND');
  expect((await tenant.call('open_change', { name: change })).url).toMatch(/\?org=north$/);
  await tenant.call('patch_item', {
    type: 'page',
    name: 'home',
    change,
    edits: [{ op: 'set', path: 'label', value: 'Ours' }],
  });
  ok(await api.inOrganization('north').post(`/changes/${change}/merge`));
  expect([
    (await api.read('page', 'home')).label,
    (await api.inOrganization('north').read('page', 'home')).label,
  ]).toEqual(['home', 'Ours']);
});

it('patches entries by name, all or none, and loses none of several patches at once', async () => {
  const { api, agent } = await start();
  await api.save('object', object('deal', { fields: { ...object('deal').fields, stage: choice('open', 'won') } }));
  await api.save('object_extension', extension('deal', { note: text }));
  await api.save('dataset', dataset('deals', 'deal'));
  await api.save('dashboard', dashboard('sales', 'deals'));
  const patch = (type, name, ...edits) => agent.attempt('patch_item', { type, name, change, edits });
  const set = (path, value, before?) => ({ op: 'set', path, value, before });
  const read = (type, name) => api.read(type, name, `?change=${change}`);

  await patch(
    'dashboard',
    'sales',
    set('widgets.first', widget('deals', { id: 'first' }), 'chart'),
    set('widgets.chart.title', 'Total'),
  );
  const byIndex = await patch('dashboard', 'sales', set('label', 'Lost'), set('widgets.0.title', 'Wrong'));
  expect([byIndex.isError, byIndex.message]).toEqual([true, expect.stringContaining('"first", "chart"')]);
  expect(await read('dashboard', 'sales')).toMatchObject({
    label: 'sales',
    widgets: [{ id: 'first' }, { title: 'Total' }],
  });

  const replace = (id) => patch('dashboard', 'sales', set('widgets.first', widget('deals', { id })));
  expect([(await replace('chart')).isError, (await replace('lead')).isError]).toEqual([true, false]);
  expect((await read('dashboard', 'sales')).widgets).toMatchObject([{ id: 'lead' }, { id: 'chart' }]);

  const names = Array.from({ length: 30 }, (_, n) => `field_${n}`);
  const results = await Promise.all([
    ...names.map((name) => patch('object', 'deal', set(`fields.${name}`, text))),
    patch('object', 'deal', { op: 'remove', path: 'fields.stage.options.won' }),
  ]);
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  const { fields } = await read('object', 'deal');
  expect([Object.keys(fields).length, fields.stage.options.length]).toEqual([34, 1]);
  expect((await patch('object', 'deal', set('__proto__.polluted', true))).isError).toBe(true);
});

it('pages what is large, and leaves nothing out', async () => {
  const fields = Object.fromEntries(
    Array.from({ length: 300 }, (_, n) => [`field_${n}`, { ...text, description: 'x'.repeat(300) }]),
  );
  const pages = Array.from({ length: 250 }, (_, n) => page(`page_${n}`));
  const { agent } = await start({ definitions: { objects: [object('wide', { fields })], pages } });
  const all = async (tool, input) => {
    const results = [await agent.call(tool, input)];
    while (results.at(-1).nextOffset)
      results.push(await agent.call(tool, { ...input, offset: results.at(-1).nextOffset }));
    expect(Math.max(...results.map(({ said }) => said.length))).toBeLessThan(32_000);
    return results;
  };
  expect((await all('search_items', { type: 'page' })).flatMap(({ items }) => items)).toHaveLength(250);
  expect(await all('get_item', { type: 'object', name: 'wide' })).toMatchObject([{ omitted: ['fields'] }]);
  const parts = await all('get_item', { type: 'object', name: 'wide', path: 'fields' });
  expect(Object.assign({}, ...parts.map(({ value }) => value))).toEqual(fields);
  for (const type of (await agent.call('get_schema')).types) await all('get_schema', { type });
});

it('speaks the newest protocol too, and over standard input and output', async () => {
  const { api } = await start();
  const modern = await agentOf(api, { versionNegotiation: { mode: 'auto' } });
  await modern.save('page', page('one'));
  const args = [EXECUTABLE, 'mcp', '--url', api.url, '--token', api.token];
  const piped = await connected(new StdioClientTransport({ command: process.execPath, args }));
  await piped.save('page', page('two'));
  expect((await piped.attempt('get_item', { type: 'page', name: 'absent' })).code).toBe('RESOURCE_NOT_FOUND');
  expect(await api.names('page', `?change=${change}`)).toEqual(['one', 'two']);
  await api.stop();
  expect(await piped.attempt('search_items')).toMatchObject({
    isError: true,
    said: expect.stringContaining('no result'),
  });
  expect((await sandbox.cli(args.slice(1))).stderr).toContain('Cannot reach');
});

it("leaves a host's own /mcp alone, unless the module is asked for it", async () => {
  @Controller('mcp')
  class HostController {
    @Post()
    answer() {
      return 'The host';
    }
  }
  const hostWith = async (options, controllers = []) => {
    const metaledger = MetaledgerModule.forRootAsync({
      useFactory: async () => ({ data: sandbox.folder(), adminToken: ADMIN_TOKEN, ...options }),
    });
    const app = await NestFactory.create({ module: class {}, imports: [metaledger], controllers }, { logger: false });
    sandbox.defer(() => app.close());
    await app.listen(0, '127.0.0.1');
    return app.getUrl();
  };
  const post = async (url) => fetch(`${url}/mcp`, { method: 'POST' });
  expect((await post(await hostWith({}))).status).toBe(404);
  expect(await (await post(await hostWith({}, [HostController]))).text()).toBe('The host');
  const url = `${await hostWith({ mcp: true, prefix: 'meta' })}/meta`;
  const agent = await agentOf(new Client(url, ADMIN_TOKEN));
  expect((await agent.call('open_change', { name: change })).url).toBe(`${url}/console#/changes/${change}`);
});

it('proposes a destructive edit only when it says so, and never drops an edit in silence', async () => {
  const { api, agent } = await start({ definitions: { objects: [object('coded')] } });
  await api.save('object', object('deal'));
  await api.save('object_extension', extension('deal', { note: text }));
  const remove = (field, force?) =>
    agent.attempt('patch_item', {
      type: 'object',
      name: 'deal',
      change,
      force,
      edits: [{ op: 'remove', path: `fields.${field}` }],
    });
  expect([(await remove('amount')).code, (await remove('amount', true)).isError]).toEqual([
    'DESTRUCTIVE_CHANGE',
    false,
  ]);
  expect((await agent.call('review_change', { change })).isDestructive).toBe(true);
  expect((await api.post(`/changes/${change}/merge`)).body.code).toBe('DESTRUCTIVE_CHANGE');
  expect((await remove('note')).message).toContain('object_extension "deal"');
  expect((await agent.attempt('delete_item', { type: 'page', name: 'absent', change })).code).toBe(
    'RESOURCE_NOT_FOUND',
  );
  const coded = await agent.attempt('save_item', { type: 'object', name: 'coded', body: object('coded'), change });
  expect(coded.message).toContain('object_extension');
});

it('cuts a very long text in a list', async () => {
  const { agent } = await start();
  const long = 'x'.repeat(200_000);
  const saved = await agent.save('page', page('home', { label: long, [long]: 1 }));
  const results = [saved, await agent.call('search_items', { change }), await agent.call('review_change', { change })];
  expect(Math.max(...results.map(({ said }) => said.length))).toBeLessThan(32_000);
});

it('refuses a page of another site, also one whose name points at this server', async () => {
  const api = await sandbox.start({ env: { METALEDGER_CORS_ORIGINS: 'https://studio.example' } });
  const statusFor = async (headers) => {
    const sent = request(`${api.url}/mcp`, { method: 'POST', headers }).end('{}');
    const [reply] = await once(sent, 'response');
    return reply.resume().statusCode;
  };
  const refused = [
    { origin: 'https://other.example' },
    { origin: 'null' },
    { origin: 'http://rebound.example', host: 'rebound.example' },
  ];
  const admitted = [{}, { origin: api.url }, { origin: 'https://studio.example' }];
  expect(await Promise.all([...refused, ...admitted].map(statusFor))).toEqual([403, 403, 403, 401, 401, 401]);
});
