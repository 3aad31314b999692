import { type Client, ok, outcome } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';
import { lookup, object } from './fixtures';

describeIf(chromium)('authors and publishers in the console', () => {
  const world = useConsole();
  let author: Client;
  let publisher: Client;

  beforeAll(async () => {
    author = await world.server.withRoles('schema-author', ['author']);
    publisher = await world.server.withRoles('release-bot', ['publisher']);
    await world.server.install('com.example.parts');
  });

  it('finds a code item, says where it is defined, and follows its graph', async () => {
    const tab = await world.signIn(author);
    await tab.field('Search').fill('bike');
    await tab.sees('2 items', '.lead');
    await tab.link('bike').click();
    await tab.sees('frame_number');
    await tab.sees('object/bike.json');
    expect(await tab.link('Edit').count()).toBe(0);

    await tab.link('Dependencies').click();
    await tab.link('Object customer').click();
    await tab.sees('Customer', 'h1');
    await tab.page.reload();
    await tab.link('Object bike').waitFor();
  });

  it('drafts an item, mends what the dry run marks, and publishes the package in one commit', async () => {
    const { server } = world;
    await author.save('object', object('shelf', 'Shelf'), '?mode=draft&package=com.example.parts');
    const tab = await world.signIn(author);
    await tab.link('New item').click();
    await tab.field('Name').fill('part');
    await tab.button('Open the editor').click();

    await tab.write('{"name": ');
    await tab.sees('Not valid JSON');
    await tab.write(object('part', 'Part', { fits: lookup('bikes') }));
    await tab.sees('Did you mean "bike"?');
    await tab.sees('"bikes"', '.cm-lintRange-error');
    await tab.button('fields.fits.reference').click();
    await tab.page.keyboard.insertText('"bike"');
    await tab.sees('This would be accepted');
    expect(await tab.button('Publish').count()).toBe(0);
    await tab.field('Package').selectOption('com.example.parts');
    await tab.button('Save as draft').click();
    await tab.sees('Only a draft');
    expect(outcome(await server.get('/meta/object/part'))).toBe('404 RESOURCE_NOT_FOUND');

    const { seq } = await server.head();
    const review = await world.signIn(publisher, '/review');
    await review.link('com.example.parts').click();
    await review.sees('This would be accepted');
    await review.sees('Adds the field Fits (lookup to Bike) to Part.');
    await review.button('Publish 2 drafts').click();
    await review.confirm('Publish', 'Stock parts');
    await review.sees('No drafts are waiting');
    expect(ok(await server.get(`/log?after=${seq}`)).commits).toMatchObject([
      { actor: 'release-bot', message: 'Stock parts', events: [{ name: 'part' }, { name: 'shelf' }] },
    ]);
  });

  it('publishes a stale draft only by force', async () => {
    const { server } = world;
    await server.install('com.example.stale');
    await server.save('object', object('rack', 'Rack'), '?package=com.example.stale');
    await author.save('object', object('rack', 'Drafted'), '?mode=draft');
    await server.save('object', object('rack', 'Overtaken'));

    const tab = await world.signIn(publisher, '/review/com.example.stale');
    await tab.sees('has changed since its draft was started');
    await tab.button('Publish 1 draft').click();
    await tab.sees('This would be refused', 'dialog');
    expect(await tab.button('Publish').isDisabled()).toBe(true);
    await tab.page.getByRole('checkbox', { name: /^(Overwrite|Allow)/ }).check();
    await tab.confirm('Publish');
    expect((await server.read('object', 'rack')).label).toBe('Drafted');
  });

  it("keeps the user's text through a conflict, and through a look at another view", async () => {
    const { server } = world;
    await server.save('object', object('stand', 'Stand'));
    const tab = await world.signIn(publisher, '/catalog/object/stand/edit');
    await tab.write(object('stand', 'Mine'));
    await tab.link('Diagnostics').click();
    await tab.sees('No standing findings');
    await tab.page.goBack();
    await tab.sees('This would be accepted');

    // The other change lands between the click and the server, where only If-Match can catch it.
    await tab.page.route(
      ({ pathname, search }) => pathname.endsWith('/meta/object/stand') && search.includes('message='),
      async (route) => {
        await server.save('object', object('stand', 'Theirs'));
        await route.continue();
      },
      { times: 1 },
    );
    await tab.field('Message').fill('Rename the stand');
    await tab.button('Publish').click();
    await tab.sees('Someone else has changed this item');
    await tab.sees('"Mine"', '.editor');
    expect((await server.read('object', 'stand')).label).toBe('Theirs');

    await tab.button('Keep my text').click();
    await tab.button('Publish').click();
    await tab.sees('Mine', 'h1');
    expect((await server.read('object', 'stand')).label).toBe('Mine');
  });

  it('keeps the chosen package and the message with the unsaved text', async () => {
    const tab = await world.signIn(author, '/catalog/object/bell/edit');
    await tab.write(object('bell', 'Brass bell'));
    await tab.field('Package').selectOption('com.example.parts');
    await tab.field('Message').fill('Stock bells');
    await tab.link('Diagnostics').click();
    await tab.sees('Diagnostics', 'h1');
    await tab.page.goBack();
    await tab.button('Save as draft').click();
    await tab.sees('Only a draft');
    expect(ok(await world.server.get('/log?order=desc&limit=1')).commits).toMatchObject([
      { message: 'Stock bells', events: [{ name: 'bell', packageId: 'com.example.parts' }] },
    ]);
  });

  it('keeps the editor open when a refresh gets no answer, and asks again', async () => {
    const { server } = world;
    await server.save('object', object('lamp', 'Lamp'));
    const tab = await world.signIn(server, '/catalog/object/lamp/edit');
    await tab.write(object('lamp', 'Mine'));
    await tab.page.route('**/meta/object/lamp', (route) => route.abort(), { times: 1 });
    await server.save('object', object('lamp', 'Theirs'));
    await tab.sees('Someone else has changed this item');
    await tab.field('Definition').press('ControlOrMeta+z');
    await tab.sees('"Lamp"', '.editor');
  });

  it('takes no typing during a save, and leaves a user who has moved on where they are', async () => {
    const tab = await world.signIn(publisher, '/catalog/object/horn/edit');
    await tab.write(object('horn', 'Horn'));
    await tab.field('Message').fill('Slow');
    const release = await tab.holdBack(/message=Slow/);
    await tab.button('Publish').click();
    await tab.page.locator('.cm-content').click({ force: true });
    await tab.page.keyboard.type('too late');
    expect(await tab.page.locator('.cm-content').innerText()).not.toContain('too late');

    await tab.link('Diagnostics').click();
    await tab.sees('Diagnostics', 'h1');
    release();
    await tab.sees('Published horn.');
    expect(tab.page.url()).toContain('#/diagnostics');
  });

  it('consumes a draft when publishing from the editor, and asks before it drops a field', async () => {
    const { server } = world;
    await server.save('object', object('pump', 'Pump', { bar: { type: 'number' } }));
    await publisher.save('object', object('pump', 'Floor pump', { bar: { type: 'number' } }), '?mode=draft');
    const tab = await world.signIn(publisher, '/catalog/object/pump/edit');
    await tab.sees('"Floor pump"', '.editor');
    expect(await tab.field('Definition').innerText()).not.toContain('_draft');
    await tab.write(object('pump', 'Track pump'));
    await tab.sees('DESTRUCTIVE_CHANGE');
    await tab.page.getByRole('checkbox', { name: /^(Overwrite|Allow)/ }).check();
    await tab.sees('This would be accepted');
    await tab.button('Publish').click();
    await tab.sees('Track pump', 'h1');
    expect(outcome(await server.get('/meta/object/pump?state=draft'))).toBe('404 NO_DRAFT');
  });

  it('names what blocks a delete, deletes, and rolls back from the history', async () => {
    const { server } = world;
    await server.save('object', object('tyre', 'Tyre'));
    await server.save('object', object('tube', 'Tube', { tyre: lookup('tyre') }));
    const tab = await world.signIn(publisher, '/catalog/object/tyre');
    await tab.button('Delete').click();
    await tab.sees('ITEM_IN_USE', 'dialog');
    await tab.link('tube').click();
    await tab.sees('Tube', 'h1');
    await tab.button('Delete').click();
    await tab.confirm('Delete');
    await tab.sees('Not in the catalog');

    await tab.link('History').click();
    await tab.button('Roll back to v1').click();
    await tab.confirm('Roll back');
    await tab.sees('Tube', 'h1');
    expect((await server.read('object', 'tube')).label).toBe('Tube');
  });

  it("overrides an item for one organization, and leaves the environment's alone", async () => {
    const { server } = world;
    const figures = {
      name: 'figures',
      label: 'Shared',
      object: 'bike',
      dimensions: [],
      measures: [{ name: 'bikes', aggregate: 'count' }],
    };
    await server.save('dataset', figures);
    await server.save('dataset', { ...figures, label: 'Shared draft' }, '?mode=draft');
    const tab = await world.signIn(publisher, '/catalog/dataset/figures?org=north');
    await tab.link('Override for north').click();
    await tab.write({ ...figures, label: 'Northern' });
    await tab.button('Publish').click();
    await tab.sees('Northern', 'h1');
    await tab.field('Organization').selectOption('');
    await tab.sees('Shared', 'h1');
    expect((await server.inOrganization('north').read('dataset', 'figures')).label).toBe('Northern');
  });

  it("completes a key from the type's schema", async () => {
    const tab = await world.signIn(author, '/catalog/object/wheel/edit');
    await tab.write('{}');
    await tab.page.keyboard.press('ArrowLeft');
    await tab.page.keyboard.type('"plural');
    await tab.page.getByRole('option', { name: 'pluralLabel' }).click();
    await tab.sees('"pluralLabel"', '.cm-content');
  });
});
