import { dataset, object } from '../../libs/catalog/src/testing/bodies';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';

describeIf(chromium)('renames in the console', () => {
  const world = useConsole();

  it('shows every edit first, and leads from the old name to the new one', async () => {
    const { server } = world;
    await server.save('object', object('deal'));
    await server.save('dataset', dataset('deals', 'deal'));
    const tab = await world.signIn(server, '/catalog/object/deal');
    const rename = async (to, part) => {
      await tab.button('Rename').click();
      await tab.field('What to rename').selectOption(part);
      await tab.field('New name').fill(to);
      await tab.button('Show the edits').click();
      await tab.sees('dataset/deals');
      expect(await tab.barriers()).toEqual([]);
      await tab.confirm('Rename');
    };
    await rename('value', 'field amount');
    await tab.sees('Renamed amount to value.');
    await tab.sees('value', 'table');
    await rename('sale', '');
    await tab.sees('sale', 'h1');
    expect(await server.read('dataset', 'deals')).toMatchObject({ object: 'sale', measures: [{ field: 'value' }] });

    const old = await world.signIn(server, '/catalog/object/deal');
    await old.link('Open sale').click();
    await old.sees('sale', 'h1');
  });

  it('rewrites nothing that was saved after its preview until that is on show too', async () => {
    const { server } = world;
    await server.save('object', object('lead'));
    const tab = await world.signIn(server, '/catalog/object/lead');
    await tab.button('Rename').click();
    await tab.field('New name').fill('prospect');
    await tab.button('Show the edits').click();
    await tab.sees('This would be accepted');
    await server.save('dataset', dataset('leads', 'lead'));
    await tab.slowDown(/rename.*dryRun/);
    const dialog = tab.page.getByRole('dialog');
    await dialog.getByRole('button', { name: 'Rename', exact: true }).click();
    await tab.sees('This is what would happen now');
    expect(await dialog.innerText()).toContain('dataset/leads');
    expect((await server.read('dataset', 'leads')).object).toBe('lead');
    expect(await server.names('object')).toContain('lead');
    await tab.confirm('Rename');
    expect((await server.read('dataset', 'leads')).object).toBe('prospect');
    expect(await server.names('object')).toContain('prospect');
  });
});
