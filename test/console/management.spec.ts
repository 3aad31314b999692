import { readFileSync } from 'node:fs';
import { dashboard, dataset, object, page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';

describeIf(chromium)('an admin in the console', () => {
  const world = useConsole();

  it('issues, rotates and revokes a token', async () => {
    const tab = await world.signIn(world.server, '/admin');
    const secret = async () => {
      const token = await tab.field('Secret').inputValue();
      await tab.button('Done').click();
      return new Client(world.server.url, token);
    };
    await tab.button('New token').click();
    await tab.field('Name').fill('pipeline');
    await tab.page.getByLabel(/^Publisher/).check();
    expect(await tab.barriers()).toEqual([]);
    await tab.button('Issue the token').click();
    const first = await secret();
    await tab.button('Rotate pipeline').click();
    await tab.button('Rotate').click();
    const second = await secret();
    expect([(await first.get('/me')).status, ok(await second.get('/me')).roles]).toEqual([401, ['publisher']]);
    await tab.button('Revoke pipeline').click();
    await tab.button('Revoke').click();
    await tab.sees('revoked by admin');
  });

  it('removes an organization once its id is typed', async () => {
    await world.server.inOrganization('north').save('dashboard', { name: 'own', label: 'Own', widgets: [] });
    const tab = await world.signIn(world.server, '/admin/organizations');
    await tab.button('Remove north').click();
    await tab.sees('This removes 1 item');
    await tab.field('Type north to confirm').fill('north');
    await tab.button('Remove for good').click();
    await tab.sees('No organization has anything yet');
  });

  it('follows a field through every step', async () => {
    ok(
      await world.server.post('/apply', {
        objects: [object('deal')],
        datasets: [dataset('sums', 'deal')],
        dashboards: [dashboard('board', 'sums')],
      }),
    );
    const tab = await world.signIn(world.server, '/catalog/object/deal/dependencies');
    await tab.field('Dependencies of').selectOption('amount');
    await tab.field('Follow every step').check();
    await tab.sees('through sums.total');
  });

  it('sets the policy and overrides it, and the timeline and the evidence show both', async () => {
    const { server } = world;
    await server.save('page', page('home'));
    const tab = await world.signIn(server, '/admin/policy');
    await tab.field('Approvals that a change needs').fill('2');
    await tab.button('Save the policy').click();
    await tab.confirm('Save');
    await tab.go(`/timeline/${(await server.head()).seq}`);
    await tab.sees('requiredApprovals', '.difference');
    await tab.go('/catalog/page/home/edit');
    await tab.write(page('home', { label: 'Hotfix' }));
    await tab.page.getByLabel(/^Override the approvals/).check();
    expect(await tab.button('Publish').isDisabled()).toBe(true);
    await tab.field('Message').fill('Outage');
    await tab.button('Publish').click();
    await tab.sees('Published home');
    await tab.go('/timeline?control=override&name=home');
    await tab.link('Outage').click();
    await tab.sees('This page shows only what commit');
    await tab.button('Public key').click();
    expect(await tab.field('Key').inputValue()).toBe((await server.get('/log/key')).text.trim());
    await tab.go('/timeline/evidence');
    const [download] = await Promise.all([
      tab.page.waitForEvent('download'),
      tab.button('Download the evidence').click(),
    ]);
    expect(readFileSync(await download.path(), 'latin1')).toMatch(/^PK[^]*report\.html/);
  });
});
