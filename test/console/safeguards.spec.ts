import { page } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { eventually } from '../support/server';
import { useConsole } from './browser';

describeIf(chromium)('the console lets nothing through unseen', () => {
  const world = useConsole();

  it("keeps an organization's token in its change, on an override and on its own item", async () => {
    const { server } = world;
    await server.save('page', page('welcome'));
    const north = await server.withRoles('north-admin', ['publisher'], { organizationId: 'north' });
    await north.save('page', page('ours'));
    ok(await north.post('/changes', { name: 'restyle' }));
    const tab = await world.signIn(north, '/catalog/page/welcome?change=restyle');
    await tab.link('Override for north').click();
    await tab.write(page('welcome', { label: 'Hello' }));
    await tab.button('Save to the change').click();
    await tab.sees('in the change restyle');
    expect((await north.read('page', 'welcome')).label).toBe('welcome');

    await tab.go('/catalog?change=restyle&type=page');
    await tab.link('ours').first().click();
    await tab.link('Edit').click();
    await tab.button('Save to the change').waitFor();
  });

  it('resolves no conflict against a live value that it has not shown', async () => {
    const { server } = world;
    await server.save('page', page('contested'));
    ok(await server.post('/changes', { name: 'contest' }));
    await server.save('page', page('contested', { label: 'Mine' }), '?change=contest');
    await server.save('page', page('contested', { label: 'Shown' }));
    const tab = await world.signIn(server, '/changes/contest');
    const release = await tab.holdBack(/resolve/);
    await tab.button("Take the change's value").click();
    await server.save('page', page('contested', { label: 'Newer' }));
    release();
    await tab.sees('has changed. Look at the conflict again');
    expect(ok(await server.get('/changes/contest')).conflicts).toHaveLength(1);
  });

  it('takes erased text out of every open view', async () => {
    const { server } = world;
    const { seq } = await server.save('page', page('leak', { description: 'a pasted key' }));
    const routes = [`/catalog/page/leak/source?at=${seq}`, `/timeline/${seq}`, '/catalog/page/leak/edit'];
    const tabs = [];
    for (const route of routes) {
      tabs.push(await world.signIn(server, route));
      await tabs.at(-1).sees('a pasted key');
    }
    await server.save('page', page('leak'));
    ok(await server.post('/meta/page/leak/erase', { reason: 'It held a key' }));
    for (const tab of tabs)
      await eventually(async () => expect(await tab.page.locator('main').innerText()).not.toContain('a pasted key'));
  });

  it('saves what looks like a credential only once that is confirmed', async () => {
    const tab = await world.signIn(world.server, '/catalog/page/sample/edit');
    await tab.write(page('sample', { description: 'https://bot:made-up@hooks.example.test/in' }));
    await tab.field('It is no real credential, so keep it in the log for good (force)').check();
    await tab.button('Publish').click();
    await tab.sees('Published sample');
  });
});
