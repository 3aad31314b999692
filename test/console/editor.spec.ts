import { type Client, ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';
import { lookup, object } from './fixtures';

describeIf(chromium)('the console loses no text, and claims only what happened', () => {
  const world = useConsole();
  let server: Client;
  const edit = (name, who = server) => world.signIn(who, `/catalog/object/${name}/edit`);
  const labelOf = async (name, query = '') => (await server.read('object', name, query)).label;

  beforeAll(() => {
    server = world.server;
  });

  it('shows the live body as theirs, and brings back replaced text', async () => {
    await server.save('object', object('fork', 'Fork', { size: { type: 'number' } }));
    await server.save('object', object('fork', 'My draft', { size: { type: 'number' } }), '?mode=draft');
    const tab = await edit('fork');
    await tab.write(object('fork', 'Typed'));
    await server.save('object', object('fork', 'Hotfix', { size: { type: 'number' } }));
    await tab.sees('"Hotfix"', '.side-by-side');
    await tab.button('Take their version').click();
    await tab.sees('"Hotfix"', '.editor');
    await tab.write(object('fork', 'Second thought'));
    await tab.button('Undo all changes').click();
    await tab.button('Bring back my text').click();
    await tab.sees('"Second thought"', '.editor');
    await tab.button('Bring back my text').click();
    await tab.field('Allow the destructive change (force)').check();
    await tab.sees('This would be accepted');
    await tab.sees('You are not editing your draft');
    await tab.button('Publish').click();
    await tab.sees('Typed', 'h1');
    expect(await labelOf('fork', '?state=draft')).toBe('My draft');
  });

  it('asks before a draft overwrites what was published since it was started', async () => {
    await server.save('object', object('stem', 'Stem'));
    await server.save('object', object('stem', 'Typed'), '?mode=draft');
    await server.save('object', object('stem', 'Hotfix'));
    const tab = await edit('stem');
    await tab.sees('Compare the draft with what is served');
    expect(await tab.button('Publish').isDisabled()).toBe(true);
    await tab.field('Overwrite what was published after this draft was started').check();
    await tab.button('Publish').click();
    await tab.sees('Typed', 'h1');
  });

  it('notices a draft that was saved a moment ago, and leaves it alone', async () => {
    await server.save('object', object('chain', 'Chain'));
    const tab = await edit('chain', await server.withRoles('polling', ['publisher']));
    await tab.write(object('chain', 'Mine'));
    await tab.sees('This would be accepted');
    await tab.page.route('**/chain?state=draft*', async (route) => {
      await server.save('object', object('chain', 'Drafted'), '?mode=draft');
      await route.continue();
    });
    await tab.button('Publish').click();
    await tab.sees('A draft is waiting');
    expect([await labelOf('chain'), await labelOf('chain', '?state=draft')]).toEqual(['Mine', 'Drafted']);
  });

  it('does not show the outcome of the last save beside the next', async () => {
    const tab = await edit('spoke');
    await tab.write(object('spoke', 'Spoke'));
    await tab.button('Publish').click();
    await tab.sees('Published spoke.');
    await tab.go('/catalog/object/spoke/edit');
    await tab.write(object('spoke', 'Spoke', { hub: lookup('nothing') }));
    await tab.field('Message').fill('Second');
    const release = await tab.holdBack(/message=Second/);
    await tab.button('Publish').click();
    expect(await tab.page.locator('.toast').count()).toBe(0);
    release();
    await tab.sees('Not saved');
  });

  it('refuses a repeated key, and says when nothing changed', async () => {
    await server.save('object', object('brake', 'Brake'));
    const tab = await edit('brake');
    await tab.write('{"fields": {"a": {"type": "text"}, "a": {"type": "number"}}}');
    await tab.sees('The key "a" is given twice');
    await tab.button('Undo all changes').click();
    await tab.button('Publish').click();
    await tab.sees('Nothing changed');
  });

  it('knows its own save when the reply is lost, and can stop waiting for one', async () => {
    const tab = await edit('tyre');
    await tab.write(object('tyre', 'Tyre'));
    await tab.field('Message').fill('Lost');
    await tab.page.route(/message=Lost/, (route) => void route.fetch());
    await tab.button('Publish').click();
    await tab.sees('Now, at commit');
    await tab.page.waitForResponse(/object\/tyre(\?minSeq.*)?$/);
    await tab.button('Stop waiting').click();
    await tab.sees('Your save went through');
  });

  it("does not hand one user's unsaved text to the next", async () => {
    const { id, token } = ok(await server.post('/tokens', { name: 'leaver', roles: ['author'] }));
    const tab = await edit('grip', { token } as Client);
    await tab.write(object('grip', 'Private'));
    await tab.sees('unsaved');
    ok(await server.delete(`/tokens/${id}`));
    await tab.page.evaluate('document.dispatchEvent(new Event("visibilitychange"))');
    await tab.paste(server.token as string);
    await tab.button('Discard it').click();
    await tab.sees('"Grip"', '.editor');
  });

  it('does not call a draft wrong for using another draft', async () => {
    await server.save('object', object('hub', 'Hub'), '?mode=draft');
    await server.save('object', object('spoke', 'Spoke', { hub: lookup('hub') }), '?mode=draft');
    await (await edit('spoke')).sees('It uses other drafts');
  });

  it('finds a deleted item, and shows where two long values differ', async () => {
    for (const end of ['first', 'second'])
      await server.save('page', { name: 'long', label: `${'x'.repeat(3000)} ${end}` });
    ok(await server.delete('/meta/page/long'));
    const tab = await world.signIn(server, '/catalog?flag=deleted');
    await tab.link('long').click();
    await tab.button('Changes').nth(1).click();
    await tab.sees('x second', '.difference');
  });
});
