import { dashboard, dataset, divided, formula, object, script, text } from '../../libs/catalog/src/testing/bodies';
import { Client, ok } from '../support/client';
import { Issuer } from '../support/issuer';
import { Postgres } from '../support/postgres';
import { chromium, describeIf, initdb } from '../support/programs';
import { eventually } from '../support/server';
import { type Tab, useConsole } from './browser';

describeIf(chromium)('forms in the console', () => {
  const world = useConsole({}, 'Form');

  async function publish(tab: Tab) {
    await tab.sees('This would be accepted');
    await tab.button('Publish').click();
    await tab.sees('Published', '.toast');
  }

  it('builds an object with options, a lookup, a formula, a summary and a validation', async () => {
    const { server } = world;
    const tab = await world.signIn(server, '/catalog/object/order/edit');
    await tab.add('field', 'Net price');
    await tab.field('Type').selectOption('currency');
    await tab.add('field', 'Tier');
    await tab.field('Type').selectOption('select');
    await tab.sees('needs options', '[data-path="fields.tier.options"]');
    for (const label of ['Gold', 'Silver']) await tab.add('option', label);
    await tab.field('Required').check();
    await tab.add('field', 'Buyer');
    await tab.field('Type').selectOption('lookup');
    await tab.field('Looks up').selectOption('customer');
    await tab.add('field', 'Gross');
    await tab.field('Type').selectOption('formula');
    await tab.field('Formula').fill('1.25 * record.nope');
    await eventually(async () => expect(await tab.field('Formula').getAttribute('aria-invalid')).toBe('true'));
    await tab.field('Formula').fill('1.25 *');
    await tab.field('A field to insert').selectOption('net_price');
    await tab.button('Insert').click();
    await tab.button('Move Gross up').click();
    await tab.toggle('Gross');
    await tab.add('validation', 'No negative price');
    await tab.field('It fails when').fill('record.net_price < 0');
    expect(await tab.barriers()).toEqual([]);
    await publish(tab);
    await tab.sees('1.25 * record.net_price');
    const { fields, validations } = await server.read('object', 'order');
    expect(Object.keys(fields)).toEqual(['net_price', 'tier', 'gross', 'buyer']);
    expect(fields.tier).toMatchObject({ required: true, options: [{ value: 'gold' }, { value: 'silver' }] });
    expect(validations).toMatchObject([{ name: 'no_negative_price', condition: 'record.net_price < 0' }]);

    await tab.go('/catalog/object_extension/customer/edit');
    await tab.add('field', 'Spent');
    await tab.field('Type').selectOption('summary');
    await tab.field('Over the records of').selectOption('order');
    await tab.field('Works out').selectOption('sum');
    await tab.field('Of the field').selectOption('net_price');
    await tab.field('Only where: Tier').selectOption('gold');
    await publish(tab);
    expect((await server.read('object', 'customer')).fields.spent.summaryOperations).toEqual({
      object: 'order',
      function: 'sum',
      field: 'net_price',
      filter: { tier: 'gold' },
    });
  });

  it('renames a field with its values and mentions, and loses nothing that it does not show', async () => {
    const { server } = world;
    const fields = {
      title: { ...text, label: { en: 'Title', nb: 'Tittel' }, xWidth: 3 },
      amount: { type: 'number' },
      double: formula('record.amount * 2'),
      spare: text,
      kit: { type: 'lookup', reference: 'stock' },
      share: formula('record.kit.amount'),
      inside: { type: 'summary', summaryOperations: { object: 'stock', field: 'amount', function: 'sum' } },
      size: { type: 'select', options: [{ value: 'big', label: 'Big' }] },
    };
    const body = object('stock', {
      fields,
      nameField: 'title',
      validations: [script('record.amount < 0 && record.title != "record.amount"')],
      xOwner: ['ops'],
    });
    await server.save('object', body);
    await server.save('dataset', dataset('stocks', 'stock'));
    ok(await server.post('/data/stock', { id: 'one', title: 'Bolts', amount: 4 }));
    const tab = await world.signIn(server, '/catalog/object/stock/edit');
    await tab.toggle('amount');
    for (const name of ['title', 'count', 'quantity']) {
      await tab.field('Name').fill(name);
      await tab.field('Name').press('Enter');
      await tab.sees(name === 'title' ? 'Another has that name' : 'renamed from amount');
    }
    await tab.toggle('Title');
    await tab.field('Label').nth(1).fill('Heading');
    await tab.toggle('size');
    for (const type of ['number', 'radio', 'select']) await tab.field('Type').selectOption(type);
    await tab.button('JSON').click();
    await tab.sees('"renamedFrom": "amount"');
    await tab.button('Form').click();
    await tab.sees('dataset/stocks');
    await publish(tab);
    expect(await server.read('object', 'stock')).toMatchObject({
      xOwner: ['ops'],
      fields: {
        title: { label: { en: 'Heading', nb: 'Tittel' }, xWidth: 3 },
        double: { expression: 'record.quantity * 2' },
        share: { expression: 'record.kit.quantity' },
        inside: { summaryOperations: { field: 'quantity' } },
        size: fields.size,
      },
      validations: [{ condition: 'record.quantity < 0 && record.title != "record.amount"' }],
    });
    expect(ok(await server.get('/data/stock/one')).record).toMatchObject({ quantity: 4, double: 8 });
    expect((await server.read('dataset', 'stocks')).measures[0].field).toBe('quantity');
  });

  it('builds a dataset, a dashboard with its preview, a list view and a permission set', async () => {
    const { server } = world;
    const tab = await world.signIn(server, '/catalog/dataset/jobs/edit');
    await tab.field('Adds up the records of').selectOption('repair');
    await tab.add('dimension', 'bike');
    await tab.field('Field of bike').selectOption('kind');
    await tab.add('measure', 'Jobs');
    expect(await tab.barriers()).toEqual([]);
    await publish(tab);
    await tab.go('/catalog/dashboard/desk/edit');
    await tab.add('widget', 'Jobs by kind');
    await tab.field('Drawn as').selectOption('table');
    await tab.field('Dataset').selectOption('jobs');
    await tab.page.getByRole('group', { name: 'Shows' }).getByLabel('jobs').check();
    await tab.page.getByRole('group', { name: 'Grouped by' }).getByLabel('bike').check();
    await tab.sees('Jobs by kind', '[aria-label=Preview]');
    expect(await tab.barriers()).toEqual([]);
    await publish(tab);
    await tab.go('/catalog/view/bike.short/edit');
    for (const column of ['model', 'kind']) await tab.add('column', column);
    await tab.button('Move kind up').click();
    await publish(tab);
    await tab.go('/catalog/permission/desk/edit');
    await tab.add('object', 'repair');
    await tab.field('Edit repair').check();
    await tab.field('Limit a field of').selectOption('repair');
    await tab.add('limit', 'problem');
    expect(await tab.barriers()).toEqual([]);
    await publish(tab);
    expect([
      await server.read('dataset', 'jobs'),
      await server.read('dashboard', 'desk'),
      await server.read('view', 'bike.short'),
      await server.read('permission', 'desk'),
    ]).toMatchObject([
      { dimensions: [{ field: 'bike.kind' }], measures: [{ name: 'jobs', aggregate: 'count' }] },
      { widgets: [{ dataset: 'jobs', values: ['jobs'], dimensions: ['bike'] }] },
      { config: { columns: ['kind', 'model'] } },
      { objects: { repair: { allowRead: true, allowEdit: true } }, fields: { 'repair.problem': { readable: false } } },
    ]);
  });

  it('opens an object to organizations, and saves a rename as a draft', async () => {
    await world.server.save('object', object('ticket'));
    const tab = await world.signIn(world.server, '/catalog/object/ticket/edit');
    await tab.field('Organizations').selectOption('Each has its own records');
    await tab.toggle('amount');
    await tab.field('Name').fill('price');
    await tab.field('Name').press('Enter');
    await tab.button('Save as draft').click();
    await tab.sees('Saved a draft of ticket');
    expect((await world.server.read('object', 'ticket', '?state=draft')).tenancy).toEqual({ enabled: true });
  });

  it("says in a review what happens to rights, and calls a list's entries by their names", async () => {
    const { server } = world;
    await server.save('object', object('wage'));
    await server.save('dataset', dataset('wages', 'wage'));
    await server.save('permission', { name: 'clerk', objects: { wage: { allowRead: true } } });
    ok(await server.post('/changes', { name: 'rights' }));
    const rights = {
      objects: { wage: { allowRead: true, allowDelete: true } },
      fields: { 'wage.amount': { readable: false } },
    };
    await server.save('permission', { name: 'clerk', ...rights }, '?change=rights');
    const measures = [{ ...dataset('wages', 'wage').measures[0], label: 'Paid' }];
    await server.save('dataset', dataset('wages', 'wage', { measures }), '?change=rights');
    const tab = await world.signIn(server, '/changes/rights');
    for (const words of [
      'Lets Clerk delete records of Wage.',
      'Hides the field wage.amount from Clerk.',
      'of the measure Paid of Wages',
    ])
      await tab.sees(words);
  });

  it('offers the names of the catalog in the JSON too', async () => {
    const tab = await world.signIn(world.server, '/catalog/dashboard/completed/edit');
    await tab.button('JSON').click();
    await tab.write('{"widgets": [{"dataset": "repair_figures", "values": ["tak"]}]}');
    for (let left = 0; left < 5; left++) await tab.page.keyboard.press('ArrowLeft');
    await tab.page.keyboard.press('Control+Space');
    await tab.page.getByRole('option', { name: 'takings' }).waitFor();
  });

  it("can be used by keyboard alone on a phone's width, where a finding leads to its control", async () => {
    const tab = await world.signIn(world.server, '/catalog/object/tyre/edit');
    const { keyboard } = tab.page;
    await tab.page.setViewportSize({ width: 360, height: 740 });
    const tabTo = async (target) => {
      await target.waitFor();
      for (
        let presses = 0;
        !(await target.evaluate((element) => element === element.ownerDocument.activeElement));
        presses++
      ) {
        expect(presses).toBeLessThan(80);
        await keyboard.press('Tab');
      }
    };
    for (const label of ['Width', 'Maker']) {
      await tabTo(tab.field('New field'));
      await keyboard.type(`${label}\n`);
    }
    await tabTo(tab.button('Move Maker up'));
    await keyboard.press('Enter');
    await tabTo(tab.field('Type'));
    await keyboard.type('Lookup');
    await tabTo(tab.button('fields.maker.reference'));
    await keyboard.press('Enter');
    await keyboard.type('customer');
    await tab.sees('This would be accepted');
    expect(await tab.barriers()).toEqual([]);
    expect(await tab.page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);
    await tabTo(tab.button('Publish'));
    await keyboard.press('Enter');
    await tab.sees('Published', '.toast');
    expect(Object.entries((await world.server.read('object', 'tyre')).fields)).toMatchObject([
      ['maker', { reference: 'customer' }],
      ['width', {}],
    ]);
  });

  it("lets a tenant's admin add a field under OIDC, and try it on a record", async () => {
    const issuer = await Issuer.start(world.sandbox);
    const server = await world.sandbox.start({
      env: { METALEDGER_OIDC_ISSUER: issuer.url, METALEDGER_OIDC_AUDIENCE: 'metaledger' },
    });
    await server.save('object', divided('account'));
    const tab = await world.signIn(
      new Client(server.url, await issuer.sign({ roles: ['admin'] })),
      '/catalog/object/account',
    );
    await tab.link('Add fields for north').click();
    await tab.add('field', 'Region');
    await tab.field('Required').check();
    await publish(tab);
    await tab.go('/catalog/object/account/records');
    await tab.button('New record').click();
    await tab.button('Save the record').click();
    await tab.sees('is required', '.field:has([aria-invalid])');
    await tab.field('Region (required)').fill('Troms');
    await tab.button('Save the record').click();
    await tab.sees('Troms', 'tbody');
    expect((await server.read('object', 'account')).fields.region).toBeUndefined();
  });

  describeIf(initdb)('on PostgreSQL with two nodes', () => {
    it('lets one person edit in a change, and another read that in words and merge it', async () => {
      const postgres = await Postgres.create();
      world.sandbox.defer(() => postgres.destroy());
      const [one, other] = [
        await world.sandbox.start({ store: postgres.url }),
        await world.sandbox.start({ store: postgres.url }),
      ];
      ok(
        await one.post('/apply', {
          objects: [object('account')],
          datasets: [dataset('sums', 'account')],
          dashboards: [dashboard('board', 'sums')],
        }),
      );
      ok(await one.put('/policy', { requiredApprovals: 1 }));
      ok(await one.post('/changes', { name: 'tiers' }));
      const [author, reviewer] = [
        await one.withRoles('author', ['author']),
        await other.withRoles('reviewer', ['publisher']),
      ];
      const [writing, reading] = [
        await world.signIn(author, '/catalog/object/account/edit?change=tiers'),
        await world.signIn(reviewer, '/changes/tiers'),
      ];
      await reading.sees('It has no edits');
      await writing.add('field', 'Tier');
      await writing.field('Required').check();
      await writing.button('Save to the change').click();
      await reading.sees('Adds the required field Tier to Account.');
      await reading.button('Exact difference').click();
      await reading.sees('fields.tier');
      await reading.button('Approve').click();
      await reading.confirm('Approve');
      await reading.sees('Approved tiers. In the environment, with nothing going live.');
      await reading.button('Merge').click();
      await reading.confirm('Merge');
      await eventually(async () =>
        expect((await one.read('object', 'account')).fields.tier).toMatchObject({ required: true }),
      );
    });
  });
});
