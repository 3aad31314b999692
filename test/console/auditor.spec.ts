import { type Client, outcome } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';
import { object } from './fixtures';

describeIf(chromium)('auditors in the console', () => {
  const world = useConsole();
  let auditor: Client;
  let publisher: Client;

  beforeAll(async () => {
    auditor = await world.server.withRoles('compliance', ['auditor']);
    publisher = await world.server.withRoles('release-bot', ['publisher']);
  });

  it('sees commits arrive with their diffs, filters them, and reads the refusals', async () => {
    await world.server.save('object', object('part', 'Part'));
    const tab = await world.signIn(auditor, '/timeline');
    await tab.sees('Deployed code');
    await publisher.save('object', object('part', 'Spare part'), '?message=Say what kind of part');
    await tab.sees('Say what kind of part');
    await tab.button('Changes').first().click();
    await tab.sees('"Part"', 'del');
    await tab.sees('"Spare part"', 'ins');

    await tab.field('Actor').fill('release-bot');
    await tab.link('Deployed code').waitFor({ state: 'detached' });
    expect(await tab.field('Commits').getByRole('listitem').count()).toBe(1);
    await publisher.save('object', object('part', 'Drafted part'), '?mode=draft');
    await tab.link('Saved a draft').click();
    await tab.sees('"Drafted part"', 'ins');

    expect(outcome(await publisher.trySave('object', object('bike', 'Bike')))).toBe('403 NOT_OVERRIDABLE');
    await tab.go('/timeline/refusals');
    await tab.sees('NOT_OVERRIDABLE');
    await tab.sees('release-bot', 'tbody');
  });

  it('reads each arriving commit only once', async () => {
    const tab = await world.signIn(auditor, '/timeline');
    await tab.sees('Deployed code');
    await publisher.save('hook', { name: 'earlier' });
    await tab.sees('hook/earlier');
    const reply = tab.page.waitForResponse(
      async (response) => response.url().includes('/log?') && (await response.text()).includes('"later"'),
    );
    const { seq } = await publisher.save('hook', { name: 'later' });
    expect((await (await reply).json()).commits).toMatchObject([{ seq }]);
    await tab.sees('hook/later');
    await tab.sees('hook/earlier');
  });

  it('goes to a past moment, stays there from view to view, and compares it with now', async () => {
    const { seq } = await publisher.save('object', object('stand', 'Old stand'));
    await publisher.save('object', object('stand', 'New stand'));
    const tab = await world.signIn(auditor, '/catalog/object/stand');
    await tab.sees('New stand', 'h1');
    await tab.button('Go to a moment').click();
    await tab.field('Commit').fill(String(seq));
    await tab.button('Go').click();
    await tab.sees('Old stand', 'h1');
    await tab.sees('Viewing the past');

    await tab.link('Catalog').first().click();
    await tab.sees('Old stand', 'tbody');
    expect(tab.page.url()).toContain(`at=${seq}`);
    await tab.button('Next commit').click();
    await tab.sees('New stand', 'tbody');
    await tab.button('Previous commit').click();
    await tab.link('Compare with now').click();
    await tab.sees('"Old stand"', 'del');
    await tab.sees('"New stand"', 'ins');
  });

  it('offers a revert to a publisher in the present, and to nobody else', async () => {
    const { server } = world;
    await publisher.save('object', object('rack', 'Rack'));
    const { seq } = await publisher.save('object', object('rack', 'Mistake'));
    const looking = await world.signIn(auditor, `/timeline/${seq}`);
    await looking.sees('"Mistake"');
    expect(await looking.button('Revert').count()).toBe(0);

    const tab = await world.signIn(server, `/catalog/object/rack?at=${seq}`);
    await tab.sees('Mistake', 'h1');
    expect(await tab.page.locator('.page-head').locator('button, .button').count()).toBe(0);
    await tab.go(`/timeline/${seq}`);
    await tab.button('Revert').click();
    await tab.confirm('Revert');
    await tab.sees('Reverted commit 10');
    expect((await server.read('object', 'rack')).label).toBe('Rack');
  });

  it('resumes the feed after a restart, and pages back through the log', async () => {
    const { server } = world;
    const tab = await world.signIn(auditor, '/timeline');
    await tab.sees('live', '.page-head');
    await server.restart({ port: Number(new URL(server.url).port) });
    for (let count = 1; count <= 31; count++) await publisher.save('hook', { name: `hook_${count}` });
    await tab.sees('hook/hook_31');
    expect(await tab.field('Commits').getByRole('listitem').count()).toBe(30);
    await tab.link('Older').click();
    await tab.sees('Deployed code');
  });
});
