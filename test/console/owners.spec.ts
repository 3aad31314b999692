import { dataset, object } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';

const EVERYONE = 'For the environment, so for everyone';
const NORTH = 'For the organization north only';

const figures = (name: string, label: string) => ({ ...dataset(name, 'deal'), label });

describeIf(chromium)('whose item the console changes', () => {
  const world = useConsole();

  beforeAll(() => world.server.save('object', object('deal')));

  it("warns that an environment's object changes for everyone, though an organization is selected", async () => {
    const { server } = world;
    await server.save('object', object('part'));
    const tab = await world.signIn(server, '/catalog/object/part/edit?org=north');
    await tab.write({ ...object('part'), label: 'Spare part' });
    await tab.sees(EVERYONE, 'main');
    await tab.sees('You have north selected', 'main');
    await tab.button('Publish').click();
    await tab.sees(`Published part. ${EVERYONE}.`, '.toast');
    expect((await server.inOrganization('south').read('object', 'part')).label).toBe('Spare part');

    await tab.button('Rename').click();
    await tab.sees(EVERYONE, 'dialog');
    await tab.button('Cancel').click();
    await tab.button('Delete').click();
    await tab.sees(EVERYONE, 'dialog');
  });

  it("keeps an environment's draft in view while an organization is selected", async () => {
    const { server } = world;
    await server.save('object', object('shelf'));
    const tab = await world.signIn(server, '/catalog/object/shelf/edit?org=north');
    await tab.write({ ...object('shelf'), label: 'Rack' });
    await tab.button('Save as draft').click();
    await tab.sees('A draft is waiting');

    await tab.link('Review').click();
    await tab.sees('environment', 'tbody');
    await tab.link('Drafts in no package').click();
    await tab.sees('“Rack”', '.sentences');

    await tab.go('/catalog/object/shelf?org=north');
    await tab.button('Publish draft').click();
    await tab.sees(EVERYONE, 'dialog');
    await tab.confirm('Publish');
    expect((await server.read('object', 'shelf')).label).toBe('Rack');
  });

  it("does not revert other organizations' items until it has shown them", async () => {
    const { server } = world;
    const datasets = ['north', 'south'].map((id) => ({ ...figures(`${id}_sales`, id), _organizationId: id }));
    const { seq } = ok(await server.post('/apply', { datasets }));
    const tab = await world.signIn(server, `/timeline/${seq}?org=north`);
    await tab.sees('north_sales', 'main');
    await tab.button('Revert').click();
    await tab.sees('south_sales', 'dialog');
    expect(await tab.page.getByRole('dialog').getByRole('button', { name: 'Revert' }).isDisabled()).toBe(true);

    await tab.link('Open the commit in the whole environment').click();
    await tab.page.getByRole('dialog').waitFor({ state: 'detached' });
    await tab.sees('south_sales', 'main');
    await tab.button('Revert').click();
    await tab.sees('For the organizations north and south only', 'dialog');
    await tab.confirm('Revert');
    expect(await server.inOrganization('south').names('dataset')).not.toContain('south_sales');
  });

  it('names a first organization, and refuses an id that the server would', async () => {
    const { server } = world;
    await server.save('dataset', figures('margins', 'Shared'));
    const tab = await world.signIn(server, '/catalog/dataset/margins');
    await tab.button('Name an organization').click();
    await tab.field('Organization id').fill('no spaces');
    await tab.button('Select it').click();
    expect(await tab.page.locator('dialog input:invalid').count()).toBe(1);
    await tab.field('Organization id').fill('acme-1');
    await tab.button('Select it').click();
    await tab.link('Override for acme-1').click();
    await tab.write(figures('margins', 'Ours'));
    await tab.sees('For the organization acme-1 only', 'main');
    await tab.button('Publish').click();
    await tab.sees('Ours', 'h1');
    expect((await server.inOrganization('acme-1').read('dataset', 'margins')).label).toBe('Ours');

    await tab.field('Organization').selectOption('');
    await tab.field('Organization').focus();
    await tab.sees('acme-1', '.topbar');
  });

  it("keeps the environment's object out of an organization's change", async () => {
    const { server } = world;
    for (const client of [server, server.inOrganization('north')]) ok(await client.post('/changes', { name: 'twin' }));
    const tab = await world.signIn(server, '/catalog/object/deal/edit?org=north&change=twin');
    await tab.sees('This belongs to the environment, so north cannot change it');
  });

  it('names the owners of what a revert puts into a change', async () => {
    const { server } = world;
    const datasets = ['north', 'south'].map((id) => ({ ...figures(`${id}_costs`, id), _organizationId: id }));
    const { seq } = ok(await server.post('/apply', { datasets }));
    ok(await server.post('/changes', { name: 'undo' }));
    const tab = await world.signIn(server, `/timeline/${seq}?change=undo`);
    await tab.button('Revert').click();
    await tab.sees('For the organizations north and south only', 'dialog');
  });

  it("rolls back an organization's deleted copy", async () => {
    const { server } = world;
    const north = server.inOrganization('north');
    await server.save('dataset', figures('totals', 'Shared'));
    await north.save('dataset', figures('totals', 'Northern'));
    const tab = await world.signIn(server, '/catalog/dataset/totals/history?org=north');
    await tab.button('Delete').click();
    await tab.sees(NORTH, 'dialog');
    await tab.confirm('Delete');
    await tab.sees('Shared', 'h1');

    await tab.button('Roll back to v1').click();
    await tab.sees('This would be accepted', 'dialog');
    await tab.sees(NORTH, 'dialog');
    await tab.confirm('Roll back');
    await tab.sees('Northern', 'h1');
    expect((await server.read('dataset', 'totals')).label).toBe('Shared');
  });
});
