import { page } from '../../libs/catalog/src/testing/bodies';
import { outcome } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';

describeIf(chromium)("another's draft in the editor", () => {
  const world = useConsole();
  let [colleague, publisher] = [];

  beforeAll(async () => {
    colleague = await world.server.withRoles('colleague', ['author']);
    publisher = await world.server.withRoles('publisher', ['publisher']);
  });

  async function open(name) {
    await world.server.save('page', page(name, { label: 'Served' }));
    await colleague.save('page', page(name, { label: 'Unfinished' }), '?mode=draft');
    const tab = await world.signIn(publisher, `/catalog/page/${name}/edit`);
    await tab.sees('You are not editing the draft by colleague');
    await tab.sees('Served', '.cm-content');
    return tab;
  }

  it('is named, and left as it is by publishing', async () => {
    const tab = await open('fixed');
    expect(await tab.barriers()).toEqual([]);
    await tab.write(page('fixed', { label: 'Fixed' }));
    await tab.button('Publish').click();
    await tab.sees('The draft by colleague is still waiting');
    const labels = ['', '?state=draft'].map(async (query) => (await world.server.read('page', 'fixed', query)).label);
    expect(await Promise.all(labels)).toEqual(['Fixed', 'Unfinished']);
  });

  it('is replaced only with consent', async () => {
    const tab = await open('replaced');
    await tab.write(page('replaced', { label: 'Mine' }));
    expect(await tab.button('Save as draft').isDisabled()).toBe(true);
    await tab.field('Let "Save as draft" replace the draft by colleague').check();
    await tab.button('Save as draft').click();
    await tab.sees('It is by publisher');
  });

  it('is published once it is continued', async () => {
    const tab = await open('continued');
    await tab.button('Continue the draft by colleague').click();
    await tab.sees('Unfinished', '.cm-content');
    await tab.button('Publish').click();
    await tab.sees('Published continued');
    expect((await world.server.read('page', 'continued')).label).toBe('Unfinished');
    expect(outcome(await world.server.get('/meta/page/continued?state=draft'))).toBe('404 NO_DRAFT');
  });

  it('is not discarded in a version that came after it was continued', async () => {
    const tab = await open('moving');
    await tab.button('Continue the draft by colleague').click();
    await tab.write(page('moving', { label: 'Mine' }));
    // After the click, since a tab that has heard of the new version no longer offers to publish.
    const release = await tab.holdBack(/moving\?state=draft/);
    await tab.button('Publish').click();
    await colleague.save('page', page('moving', { label: 'Further' }), '?mode=draft');
    release();
    await tab.button('Keep my text').click();
    await tab.button('Publish').click();
    await tab.sees('The draft by colleague is still waiting');
    expect((await world.server.read('page', 'moving', '?state=draft')).label).toBe('Further');
  });

  it('is brought up to date with what was published since, once its conflict is settled', async () => {
    await world.server.save('page', page('behind'));
    await colleague.save('page', page('behind', { label: 'Drafted', icon: 'star' }), '?mode=draft');
    await world.server.save('page', page('behind', { label: 'Live', description: 'New' }));
    const tab = await world.signIn(colleague, '/catalog/page/behind');
    await tab.button('Bring up to date').click();
    await tab.sees('Both have changed label');
    expect([await tab.button('Update the draft').isDisabled(), await tab.barriers()]).toEqual([true, []]);
    await tab.button('Take the live value').click();
    await tab.button('Update the draft').click();
    await tab.sees('Brought the draft of behind up to date');
    expect(await colleague.read('page', 'behind', '?state=draft')).toMatchObject({
      label: 'Live',
      icon: 'star',
      description: 'New',
    });
  });
});
