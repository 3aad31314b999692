import { text } from '../../libs/catalog/src/testing/bodies';
import { HIDDEN, number, OPEN, openChange, plain, READ, rowRule } from '../records/shapes';
import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';

describeIf(chromium)('access in the console', () => {
  const world = useConsole();
  const rowLevelSecurity = [rowRule('firm', 'select', 'region == current_user.region')];
  const sales = { name: 'sales', objects: { firm: READ }, fields: { 'firm.revenue': HIDDEN }, rowLevelSecurity };
  let before;

  beforeAll(async () => {
    const { server } = world;
    before = (await server.save('object', plain('firm', { region: text, revenue: number }, OPEN))).seq;
    await server.save('permission', sales);
    ok(
      await server.post(
        '/data/firm/createMany',
        ['north', 'south'].map((region) => ({ region, revenue: 7654 })),
      ),
    );
    await server.withRoles('rep', [], { permissionSets: ['sales'], attributes: { region: 'north' } });
  });

  it('has a matrix of sets by objects, which leads to the holders, and which shows the past', async () => {
    const tab = await world.signIn(world.server, '/access');
    await tab.sees('1 hidden field', 'tbody');
    expect(await tab.barriers()).toEqual([]);
    await tab.link('firm').click();
    await tab.sees('rep', '[aria-label=Holders]');
    expect(await tab.barriers()).toEqual([]);
    await tab.field('Field').selectOption('revenue');
    await tab.sees('No set opens this');
    await tab.go(`/access?at=${before}`);
    await tab.sees('No permission sets');
  });

  it("says on a change's page who gains access, and shows the matrix inside it", async () => {
    await world.server.save('permission', { ...sales, rowLevelSecurity: [] }, await openChange(world.server, 'widen'));
    const tab = await world.signIn(world.server, '/changes/widen');
    await tab.sees('On "firm", holders of "sales" can now read all records');
    await tab.link('See the matrix after the merge').click();
    await tab.sees('1 hidden field', 'tbody');
    expect(await tab.page.locator('tbody .badge').allInnerTexts()).toEqual(['Read']);
  });

  it('shows an admin the records as a member gets them', async () => {
    const tab = await world.signIn(world.server, '/catalog/object/firm/records');
    await tab.sees('7654', 'tbody');
    await tab.field('View as').selectOption('rep');
    await tab.sees('1 record');
    expect(await tab.page.locator('tbody').innerText()).not.toMatch(/7654|south/);
    await tab.field('View as').selectOption({ label: 'Someone with these sets' });
    await tab.sees('none of its permission sets allows that');
    await tab.field('Permission sets').fill('sales');
    await tab.sees('No records');
    await tab.field('Attributes').fill('region=south');
    await tab.sees('south', 'tbody');
  });
});
