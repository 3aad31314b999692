import { dashboard, dataset, object, page } from '../../libs/catalog/src/testing/bodies';
import { type Client, ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';

const CHOICE = "Merge organizations' copies";

describeIf(chromium)("organizations' copies in the console", () => {
  const world = useConsole();
  let north: Client;

  beforeAll(async () => {
    north = world.server.inOrganization('north');
    await world.server.save('object', object('deal'));
  });

  /** A dataset that north's own dashboard needs, and an upgrade of it that would break that dashboard. */
  async function blockedUpgrade(name: string) {
    await world.server.save('dataset', dataset(name, 'deal'));
    await north.save('dashboard', dashboard(`${name}_board`, name));
    return dataset(name, 'deal', { measures: [{ name: 'deals', aggregate: 'count' }] });
  }

  it('shows what a copy has missed, and rebases it', async () => {
    const { server } = world;
    await server.save('page', page('home'));
    await north.save('page', page('home', { label: 'Ours' }));
    await server.save('page', page('home', { description: 'Start here' }));
    const tab = await world.signIn(server, '/diagnostics?org=north');
    await tab.sees('by rebasing the copy');
    await tab.link('home').click();
    await tab.sees('"Start here"', '.side-by-side');
    await tab.button('Rebase').click();
    await tab.sees('For the organization north only', 'dialog');
    await tab.confirm('Rebase');
    await tab.button('Rebase').waitFor({ state: 'detached' });
    expect(await north.read('page', 'home')).toMatchObject({ label: 'Ours', description: 'Start here' });
  });

  it('merges copies from the editor, after listing what becomes of each', async () => {
    const { server } = world;
    const upgrade = await blockedUpgrade('sales');
    await server.inOrganization('south').save('dataset', dataset('sales', 'deal', { label: 'Southern' }));
    const tab = await world.signIn(server, '/catalog/dataset/sales/edit');
    await tab.write(upgrade);
    await tab.sees(`choose "${CHOICE}"`);
    await tab.field(CHOICE).check();
    await tab.sees('1 item would be merged, and 1 set aside');
    await tab.sees('sales_board north set aside');
    await tab.sees('sales south merged');
    expect(await tab.barriers()).toEqual([]);
    await tab.button('Publish').click();
    await tab.sees('Merged 1 item of organizations, and set 1 aside.');
    expect(await server.inOrganization('south').read('dataset', 'sales')).toEqual({ ...upgrade, label: 'Southern' });

    await tab.go('/catalog/dashboard/sales_board?org=north');
    await tab.sees('Only a draft, for north');
  });

  it('merges copies when a draft is published', async () => {
    const { server } = world;
    await server.save('dataset', await blockedUpgrade('costs'), '?mode=draft');
    const tab = await world.signIn(server, '/catalog/dataset/costs');
    await tab.button('Publish draft').click();
    await tab.sees('This would be refused', 'dialog');
    await tab.field(CHOICE).check();
    await tab.sees('costs_board north set aside', 'dialog');
    await tab.sees('and for items of the organization north', 'dialog');
    expect(await tab.barriers()).toEqual([]);
    await tab.confirm('Publish');
    expect(await north.names('dashboard')).not.toContain('costs_board');
  });

  it("merges copies when a package's drafts are published", async () => {
    const { server } = world;
    await server.install('com.example.rates');
    await server.save('dataset', await blockedUpgrade('rates'), '?mode=draft&package=com.example.rates&move=true');
    const tab = await world.signIn(server, '/review/com.example.rates');
    await tab.button('Publish 1 draft').click();
    await tab.field(CHOICE).check();
    await tab.sees('rates_board north set aside', 'dialog');
    await tab.confirm('Publish');
    expect(await north.names('dashboard')).not.toContain('rates_board');
  });

  it('merges a change that only an organization is in the way of', async () => {
    const { server } = world;
    const upgrade = await blockedUpgrade('fees');
    ok(await server.post('/changes', { name: 'fees' }));
    await server.save('dataset', upgrade, '?change=fees');
    const tab = await world.signIn(server, '/changes/fees');
    await tab.sees("Only organizations' items are in the way");
    await tab.button('Merge').click();
    await tab.field(CHOICE).check();
    await tab.sees('fees_board north set aside', 'dialog');
    await tab.confirm('Merge');
    expect(await server.read('dataset', 'fees')).toEqual(upgrade);
  });

  it("offers the choice neither for an organization's item nor inside a change", async () => {
    const { server } = world;
    await server.save('page', page('help'));
    ok(await server.post('/changes', { name: 'later' }));
    const tab = await world.signIn(server, '/catalog/page/help/edit');
    await tab.field(CHOICE).waitFor();
    for (const [query, shown] of [
      ['org=north', 'For the organization north only'],
      ['change=later', 'Save to the change'],
    ]) {
      await tab.go(`/catalog/page/help/edit?${query}`);
      await tab.sees(shown, 'main');
      expect(await tab.field(CHOICE).count()).toBe(0);
    }
  });
});
