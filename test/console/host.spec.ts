import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { AppModule } from '../../examples/host-app/app.module';
import { chromium, describeIf } from '../support/programs';
import { useSandbox } from '../support/server';
import { useConsole } from './browser';

describeIf(chromium)('the console in a host application', () => {
  const world = useConsole();
  const sandbox = useSandbox(afterAll);

  it.each([
    ['Express', () => new ExpressAdapter()],
    ['Fastify', () => new FastifyAdapter()],
  ])("edits the host's own type under its prefixes, and follows the log, on %s", async (_, adapter) => {
    const keys = new Map([['key-1', { name: 'operator', roles: ['admin' as const], organizationId: '*' }]]);
    const options = { logger: false as const, forceCloseConnections: true };
    const app = await NestFactory.create(AppModule.with(sandbox.folder(), keys), adapter(), options);
    sandbox.defer(() => app.close());
    await app.setGlobalPrefix('v2').listen(0, '127.0.0.1');
    const host = `${await app.getUrl()}/v2`;

    // A request outside the prefix counts as a mishap.
    const tab = await world.openTab({ url: `${host}/metadata` });
    await tab.page.setExtraHTTPHeaders({ authorization: 'Bearer key-1' });
    await tab.go('/timeline');
    await tab.sees('live', '.page-head');
    const headers = { 'content-type': 'application/json' };
    await fetch(`${host}/pages`, { method: 'POST', headers, body: JSON.stringify({ name: 'home' }) });
    await tab.sees('page/home');
    expect(await tab.page.locator('.brand img').evaluate((logo) => logo.naturalWidth)).toBeGreaterThan(0);

    await tab.go('/catalog/shortcut/go/edit');
    await tab.write({ name: 'go', keys: 'g h', opens: 'home' });
    await tab.sees('This would be accepted');
    await tab.button('Publish').click();
    await tab.link('History').click();
    await tab.sees('operator', '.entries');
  });
});
