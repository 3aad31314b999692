import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';
import { object } from './fixtures';

describeIf(chromium)('packages in the console', () => {
  const world = useConsole();

  it('creates a package, after saying what is wrong with its id, and offers it in the editor', async () => {
    const { server } = world;
    const tab = await world.signIn(await server.withRoles('lead', ['publisher']), '/packages');
    await tab.button('New package').click();
    await tab.sees('For the environment, so for everyone', 'dialog');
    await tab.field('Id').fill('Stock Room');
    await tab.field('Name').fill('Stock');
    await tab.button('Create the package').click();
    await tab.sees('The manifest is not valid', 'dialog');
    await tab.field('Id').fill('com.example.stock');
    await tab.button('Create the package').click();
    await tab.sees('com.example.stock', 'tbody');

    await tab.go('/catalog/object/shelf/edit');
    await tab.write(object('shelf', 'Shelf'));
    await tab.field('Package').selectOption('Stock');
    await tab.button('Publish').click();
    await tab.sees('Published shelf.');
    await tab.link('Packages').click();
    await tab.link('Stock').click();
    await tab.sees('1 item', '.page-head');
    await tab.sees('shelf', 'tbody');
  });

  it('disables a stored package and enables it again', async () => {
    const { server } = world;
    await server.install('com.example.tools');
    const isEnabled = async () => ok(await server.get('/packages/com.example.tools')).data.enabled;
    const tab = await world.signIn(server, '/packages');
    const row = tab.page.getByRole('row', { name: 'com.example.tools' });
    await row.getByRole('button', { name: 'Disable' }).click();
    await tab.confirm('Disable');
    expect(await isEnabled()).toBe(false);
    await row.getByRole('button', { name: 'Enable' }).click();
    await tab.confirm('Enable');
    expect(await isEnabled()).toBe(true);
  });

  it('offers no change to a token that is bound to an organization', async () => {
    const { server } = world;
    await server.install('com.example.listed');
    const bound = await server.withRoles('tenant', ['publisher'], { organizationId: 'north' });
    const tab = await world.signIn(bound, '/packages');
    await tab.sees('com.example.listed', 'tbody');
    expect(await tab.page.locator('main button').count()).toBe(0);
  });
});
