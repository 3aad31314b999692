import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';
import { object } from './fixtures';

describeIf(chromium)('records in the console', () => {
  const world = useConsole();

  it('pages the records of an object on the server, and reads them again on request', async () => {
    const { server } = world;
    await server.save('object', object('bolt', 'Bolt'));
    const tab = await world.signIn(server, '/catalog/object/bolt');
    await tab.link('Records').click();
    await tab.sees('No records');

    const bolts = Array.from({ length: 30 }, (_, index) => ({ id: `b${10 + index}`, title: `Bolt ${10 + index}` }));
    ok(await server.post('/data/bolt/createMany', bolts));
    await tab.button('Refresh').click();
    await tab.sees('1–25 of 30');
    const reply = tab.page.waitForResponse(
      (response) => response.request().postData()?.includes('"offset":25') === true,
    );
    await tab.button('Next').click();
    expect((await (await reply).json()).records).toHaveLength(5);
    await tab.sees('Bolt 39', 'tbody');
    expect(await tab.page.locator('tbody tr').count()).toBe(5);
  });

  it('shows false, zero and structured values, and a long text on request', async () => {
    const { server } = world;
    const fields = { done: { type: 'boolean' }, size: { type: 'number' }, more: { type: 'json' } };
    await server.save('object', object('task', 'Task', fields));
    const title = `${'word '.repeat(40)}ending`;
    ok(await server.post('/data/task', { id: 'one', title, done: false, size: 0, more: { tags: ['a'] } }));
    const tab = await world.signIn(server, '/catalog/object/task/records');
    await tab.button('Show all').click();
    const cells = (await tab.page.getByRole('cell').allInnerTexts()).map((text) => text.trim());
    expect(cells.slice(1, 6)).toEqual([title, 'false', '0', '{"tags":["a"]}', 'one']);
  });

  it('searches, filters and sorts, shows lookups by name, and edits a record beside another writer', async () => {
    const { server } = world;
    await server.save('object', object('maker', 'Maker'));
    await server.save(
      'object',
      object('rim', 'Rim', { size: { type: 'number' }, maker: { type: 'lookup', reference: 'maker' } }),
    );
    ok(
      await server.post('/data/maker/createMany', [
        { id: 'm1', title: 'Northworks' },
        { id: 'm2', title: 'Southworks' },
      ]),
    );
    ok(
      await server.post(
        '/data/rim/createMany',
        ['Steel', 'Alloy', 'Carbon'].map((title, at) => ({ id: title, title, size: 26 + at, maker: 'm1' })),
      ),
    );
    const tab = await world.signIn(server, '/catalog/object/rim/records');
    await tab.sees('Northworks', 'tbody');
    await tab.field('Only where').selectOption('size');
    await tab.field('Test').selectOption('is at least');
    await tab.field('Value').fill('27');
    await tab.sees('2 records');
    await tab.field('Sort by').selectOption('size');
    await tab.field('Order').selectOption('desc');
    await tab.sees('Carbon', 'tbody tr:first-child');
    await tab.field('Search').fill('allo');
    await tab.sees('1 record');

    await tab.button('Edit Alloy').click();
    await tab.field('Maker').selectOption('Southworks');
    expect(await tab.barriers()).toEqual([]);
    ok(await server.patch('/data/rim/Alloy', { size: 29 }));
    await tab.slowDown(/data\/rim\/Alloy/);
    await tab.button('Save the record').click();
    await tab.sees('Someone else has changed this record');
    expect(await tab.field('Size').inputValue()).toBe('29');
    await tab.button('Save the record').click();
    await tab.sees('Southworks', 'tbody');
    expect(ok(await server.get('/data/rim/Alloy')).record).toMatchObject({ size: 29, maker: 'm2' });
  });

  it('shows none in the past, or to a caller who may not read them', async () => {
    const { server } = world;
    const past = await world.signIn(server, '/catalog/object/customer/records?at=1');
    await past.sees('Records are shown only for the live catalog');
    const reader = await world.signIn(await server.withRoles('viewer', ['reader']), '/catalog/object/customer/records');
    await reader.sees('Properties');
    expect(await reader.link('Records').count()).toBe(0);
  });
});
