import { ForbiddenException } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { MetaledgerModule, MetaledgerService } from 'metaledger';
import { page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { useSandbox } from '../support/server';

const sandbox = useSandbox();

async function hostWith(authenticate) {
  const lines = [];
  const note = (fields, message) => lines.push(JSON.stringify([fields, message]));
  const logger = { debug: note, info: note, warn: note, error: note };
  const app = await NestFactory.create(MetaledgerModule.forRoot({ data: sandbox.folder(), authenticate, logger }), {
    logger: false,
  });
  sandbox.defer(() => app.close());
  await app.listen(0, '127.0.0.1');
  return { api: new Client(await app.getUrl(), 'session-4417'), lines, service: app.get(MetaledgerService) };
}

it('must say where a caller acts', async () => {
  let organizationId;
  const { api } = await hostWith(() => ({ name: 'user', roles: ['publisher'], organizationId }));
  for (organizationId of [undefined, null, '', 7, 'Acme Corp'])
    expect((await api.get('/me')).body).toMatchObject({
      code: 'UNAUTHENTICATED',
      message: expect.stringContaining('"*"'),
    });
  organizationId = 'north';
  await api.save('page', page('ours'));
  organizationId = '*';
  expect([ok(await api.get('/me')).organizationId, await api.names('page')]).toEqual([undefined, []]);
  expect(await api.inOrganization('north').names('page')).toEqual(['ours']);
});

it("refuses a null organization from the host's own code too", async () => {
  const { service } = await hostWith(undefined);
  const caller = { name: 'user', roles: ['admin'], organizationId: null };
  await expect(service.items.list(caller, { type: 'page' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
});

it("gives 503 and a log line when it throws, without the request's credential", async () => {
  let failure = new Error('No answer for session-4417 from postgres://app:made-up@db/users');
  const { api, lines } = await hostWith(() => Promise.reject(failure));
  const reply = await api.get('/me');
  expect([outcome(reply), reply.text]).toEqual(['503 SERVICE_UNAVAILABLE', expect.not.stringContaining('No answer')]);
  expect(lines.join()).toContain('No answer for');
  expect(lines.join()).not.toMatch(/session-4417|made-up/);

  failure = new ForbiddenException();
  expect((await api.get('/me')).status).toBe(403);
});
