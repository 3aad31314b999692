import { datasource, object, page } from '../../libs/catalog/src/testing/bodies';
import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';

describeIf(chromium)('text in the console', () => {
  const world = useConsole({}, 'Form');

  async function typing(name, query = '', client = world.server) {
    await world.server.save('object', object(name));
    const tab = await world.signIn(client, `/catalog/object/${name}/edit${query}`);
    await tab.field('Label').fill('Mine');
    return tab;
  }

  it('outlives a token, also when the next has another name, and a choice to stay signed in', async () => {
    const { server } = world;
    const tab = await typing('lamp', '', await server.withRoles('first', ['publisher']));
    await tab.button('Sign out').click();
    await tab.button('Stay').click();
    ok(await server.delete(`/tokens/${ok(await server.get('/tokens')).tokens[0].id}`));
    await tab.sees('You were signed out');
    await tab.paste((await server.withRoles('second', ['publisher'])).token);
    await tab.button('It is mine, so keep it').click();
    expect(await tab.field('Label').inputValue()).toBe('Mine');
  });

  it('can be brought back after "Take their version" and a visit elsewhere', async () => {
    const tab = await typing('bell');
    await world.server.save('object', object('bell', { label: 'Theirs' }));
    await tab.button('Take their version').click();
    await tab.link('Packages').click();
    await tab.page.goBack();
    await tab.button('Bring back my text').click();
    expect(await tab.field('Label').inputValue()).toBe('Mine');
  });

  it('outlives the change that it was typed in', async () => {
    ok(await world.server.post('/changes', { name: 'doomed' }));
    const tab = await typing('chain', '?change=doomed');
    ok(await world.server.post('/changes/doomed/close', {}));
    await tab.link('open the editor outside the change').click();
    await tab.button('Use the text I typed in the change doomed').click();
    expect(await tab.field('Label').inputValue()).toBe('Mine');
  });

  it("is merged with another's edit, also when it is carried into a change that has one", async () => {
    const { server } = world;
    const tab = await typing('pedal');
    await server.save('object', object('pedal', { description: 'Live' }));
    await tab.button('Merge with their version').click();
    ok(await server.post('/changes', { name: 'pedals' }));
    await server.save('object', object('pedal', { description: 'Live', pluralLabel: 'Pedals' }), '?change=pedals');
    await tab.field('Change').selectOption('pedals');
    await tab.button('Use the text I typed outside the change').click();
    await tab.button('Merge with their version').click();
    await tab.button('Save to the change').click();
    await tab.sees('Saved pedal');
    expect(await server.read('object', 'pedal', '?change=pedals')).toMatchObject({
      label: 'Mine',
      description: 'Live',
      pluralLabel: 'Pedals',
    });
  });

  it('follows an item that somebody renames, and makes no second one', async () => {
    const { server } = world;
    const tab = await typing('seat');
    ok(await server.post('/meta/object/seat/rename', { to: 'saddle' }));
    await tab.sees('renamed this item to saddle');
    expect(await tab.button('Publish').isDisabled()).toBe(true);
    await tab.button('Go on in saddle').click();
    await tab.button('Keep my text').click();
    await tab.button('Publish').click();
    await tab.sees('Published saddle');
    expect([(await server.read('object', 'saddle')).label, (await server.get('/meta/object/seat')).status]).toEqual([
      'Mine',
      404,
    ]);
  });

  it("is laid over another admin's change to a datasource", async () => {
    const { server } = world;
    await server.save('datasource', datasource('spare'));
    const tab = await world.signIn(server, '/datasources/spare/edit');
    await tab.field('Label').fill('Mine');
    ok(await server.patch('/datasources/spare', { active: false }));
    await tab.button('Add my changes to theirs').click();
    await tab.button('Save').click();
    await tab.sees('Saved spare');
    expect(await server.read('datasource', 'spare')).toMatchObject({ label: 'Mine', active: false });
  });

  it('stays in the comment box if it is typed while a comment is sent', async () => {
    ok(await world.server.post('/changes', { name: 'talk' }));
    const tab = await world.signIn(world.server, '/changes/talk');
    const release = await tab.holdBack(/comment/);
    await tab.field('Your comment').fill('First.');
    await tab.button('Comment').click();
    await tab.field('Your comment').pressSequentially(' Second.');
    release();
    await tab.sees('First.', '.entries');
    expect(await tab.field('Your comment').inputValue()).toBe('Second.');
  });

  it('keeps the dialog of a merge that is refused, and finds disabled and deleted items for what they are', async () => {
    const { server } = world;
    ok(await server.post('/changes', { name: 'late' }));
    await server.save('page', page('late'), '?change=late');
    const tab = await world.signIn(server, '/changes/late');
    await tab.button('Merge').click();
    await tab.sees('This would be accepted');
    ok(await server.post('/changes/late/close', {}));
    await tab.sees('Closed by admin');
    await tab.page.getByRole('dialog').getByRole('button', { name: 'Merge', exact: true }).click();
    await tab.sees('Refused', 'dialog');

    await server.install('acme.off');
    await server.save('page', page('dormant'), '?package=acme.off');
    ok(await server.patch('/packages/acme.off/disable'));
    await server.save('page', page('gone'));
    ok(await server.delete('/meta/page/gone'));
    await tab.go('/catalog/page/dormant/edit');
    await tab.sees('Its package is disabled');
    await tab.go('/catalog?q=gone');
    await tab.link('1 deleted item').click();
    await tab.link('gone').waitFor();
  });
});
