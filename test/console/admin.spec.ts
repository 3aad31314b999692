import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';
import { createLegacyDatabase } from './fixtures';

describeIf(chromium)('signing in, roles and datasources in the console', () => {
  const world = useConsole();

  it('creates, tests and edits an external datasource, and imports a table', async () => {
    const { server } = world;
    createLegacyDatabase(server, 'legacy.db');
    const tab = await world.signIn(server, '/datasources');
    await tab.sees('Workshop database');
    await tab.link('New datasource').click();
    await tab.field('Name').fill('legacy');
    await tab.field('Mode').selectOption('external');
    await tab.field('Filename').fill('absent.db');
    await tab.button('Test connection').click();
    await tab.sees('The connection failed');
    await tab.field('Filename').fill('legacy.db');
    await tab.field('Secret').fill('not-for-the-log');
    await tab.button('Test connection').click();
    await tab.sees('The connection works');
    await tab.button('Create').click();

    await tab.link('Edit').click();
    await tab.field('Label').fill('Old purchasing');
    await tab.button('Test connection').click();
    await tab.sees('The connection works');
    await tab.button('Save').click();
    await tab.sees('Old purchasing', 'h1');
    expect(ok(await server.get('/datasources/legacy')).data.datasource).toMatchObject({
      schemaMode: 'external',
      config: { filename: 'legacy.db' },
      hasSecret: true,
    });

    await tab.button('Import suppliers').click();
    await tab.field('Object name').fill('supplier');
    await tab.confirm('Import');
    await tab.sees('Object supplier', '.lead');
    expect(await server.read('object', 'supplier')).toMatchObject({ datasource: 'legacy', fields: { city: {} } });

    await tab.go('/datasources/legacy');
    await tab.button('Check for drift').click();
    await tab.sees('No drift in 1 bound object');
  });

  it('shows no test result for settings that have changed since', async () => {
    const tab = await world.signIn(world.server, '/datasources/new-datasource');
    await tab.field('Filename').fill('first.db');
    const release = await tab.holdBack(/datasources\/test/);
    await tab.button('Test connection').click();
    await tab.field('Filename').fill('second.db');
    release();
    await tab.button('Test connection').click({ trial: true });
    expect(await tab.page.locator('.notice').allInnerTexts()).toEqual(['For the environment, so for everyone']);
  });

  it('drops a refusal from a dialog once the command has changed', async () => {
    const { server } = world;
    createLegacyDatabase(server, 'other.db');
    const config = { filename: 'other.db' };
    ok(
      await server.post('/datasources', {
        name: 'other',
        driver: 'sqlite',
        schemaMode: 'external',
        external: {},
        config,
      }),
    );
    const tab = await world.signIn(server, '/datasources/other');
    await tab.button('Import suppliers').click();
    await tab.sees('This would be accepted', 'dialog');
    await tab.page.route('**/import', (route) => route.abort(), { times: 1 });
    await tab.button('Import').click();
    await tab.sees('No answer', 'dialog');
    await tab.field('Object name').fill('bike');
    await tab.sees('This would be refused', 'dialog');
  });

  it('shows each role only its own sections and actions', async () => {
    const { server } = world;
    await server.save('hook', { name: 'nightly' });
    const reader = await world.signIn(await server.withRoles('wiki', ['reader']), '/catalog/hook/nightly');
    await reader.sees('Properties');
    expect(await reader.sections()).toEqual(['Catalog', 'Packages', 'Access', 'Diagnostics']);
    expect(await reader.page.getByText(/^\s*(Edit|Delete|History|Go to a moment)$/).count()).toBe(0);
    await reader.go('/catalog?at=1');
    await reader.sees('Only an auditor may look at the past');

    const auditor = await world.signIn(await server.withRoles('compliance', ['auditor']), '/datasources');
    await auditor.sees('Workshop database');
    expect(await auditor.sections()).toEqual([
      'Catalog',
      'Packages',
      'Changes',
      'Timeline',
      'Datasources',
      'Access',
      'Diagnostics',
    ]);
    expect(await auditor.link('New datasource').count()).toBe(0);

    const importer = await world.signIn(await server.withRoles('importer', ['data-writer']));
    await importer.sees('Your roles do not allow this view');
    expect(await importer.sections()).toEqual([]);
  });

  it('refuses a wrong token, and asks again when a good one is revoked', async () => {
    const { server } = world;
    const { id, token } = ok(await server.post('/tokens', { name: 'visitor', roles: ['reader'] }));
    const tab = await world.openTab();
    await tab.go();
    await tab.paste('wrong');
    await tab.sees('Not signed in');
    await tab.paste(` ${token}\n`);
    await tab.sees('customer');

    ok(await server.delete(`/tokens/${id}`));
    await tab.go('/diagnostics');
    await tab.sees('You were signed out');
    await tab.paste(server.token as string);
    await tab.sees('Diagnostics', 'h1');
    await tab.button('Sign out').click();
    await tab.sees('Sign in to Metaledger');
    expect(await tab.page.evaluate('sessionStorage.length')).toBe(0);
  });

  it('asks for no token when the requests are already authenticated', async () => {
    const tab = await world.openTab();
    await tab.page.setExtraHTTPHeaders({ authorization: `Bearer ${world.server.token}` });
    await tab.go();
    await tab.sees('customer');
    expect(await tab.button('Sign out').count()).toBe(0);
  });

  it('says when a read fails, and tries again', async () => {
    const tab = await world.signIn(world.server);
    await tab.page.route('**/meta/diagnostics*', (route) => route.abort(), { times: 1 });
    await tab.link('Diagnostics').click();
    await tab.sees('The server could not be reached');
    await tab.button('Try again').click();
    await tab.sees('No standing findings');
  });
});
