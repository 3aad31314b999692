import type { Request } from 'playwright-core';
import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { useConsole } from './browser';
import { createLegacyDatabase, lookup, object } from './fixtures';

const HOSTILE = '<img src=x onerror=alert(1)><script>alert(2)</script>';

/** Each view, with text that shows once it has loaded. */
const VIEWS = [
  ['/catalog', 'workshop_overview'],
  ['/catalog/object/repair', 'booked_on'],
  ['/catalog/object/customer/records', 'Hill School'],
  ['/catalog/object/part/edit?org=north', 'You have north selected'],
  ['/packages', 'com.example.parts'],
  ['/catalog/object/part?org=north', 'Extension part'],
  ['/catalog/page/notes/source?org=north', '"Jottings"'],
  ['/catalog/object/part/source', '"Spare part"'],
  ['/catalog/object/part/history', 'v2'],
  ['/catalog/object/bike/dependencies', 'Referring paths'],
  ['/catalog/object/shelf/edit', 'It can still be saved as a draft'],
  ['/review/com.example.parts', '"bikes"'],
  ['/timeline?at=4', 'Deployed code'],
  ['/timeline/4', '"Part"'],
  ['/timeline/refusals', 'NOT_OVERRIDABLE'],
  ['/datasources', 'Workshop database'],
  ['/datasources/new-datasource', 'Filename'],
  ['/diagnostics', 'nav-target-unresolved'],
  ['/datasources/legacy', 'suppliers'],
];

describeIf(chromium)('the quality of the console', () => {
  const world = useConsole();

  beforeAll(async () => {
    const { server } = world;
    await server.install('com.example.parts');
    await server.save('object', object('part', 'Piece'), '?package=com.example.parts');
    await server.save('object', object('part', 'Part'));
    await server.save('object', object('part', 'Spare part'), '?mode=draft');
    await server.save(
      'object',
      object('shelf', 'Shelf', { holds: lookup('bikes') }),
      '?mode=draft&package=com.example.parts',
    );
    await server.save('app', {
      name: 'shop',
      label: 'Shop',
      navigation: [{ id: 'home', type: 'dashboard', label: 'Home', dashboardName: 'absent' }],
    });
    await server.trySave('object', object('bike', 'Bike'));
    const north = server.inOrganization('north');
    await north.save('object_extension', { name: 'part', extend: 'part', fields: { bin: { type: 'text' } } });
    await server.save('page', { name: 'notes', label: 'Notes' });
    await north.save('page', { name: 'notes', label: 'Our notes' });
    await server.save('page', { name: 'notes', label: 'Jottings' });
    ok(await server.post('/data/customer', { name: 'Hill School' }));
    createLegacyDatabase(server, 'legacy.db');
    ok(
      await server.post('/datasources', {
        name: 'legacy',
        driver: 'sqlite',
        schemaMode: 'external',
        external: {},
        config: { filename: 'legacy.db' },
      }),
    );
  });

  it.each(['light', 'dark'] as const)(
    'has no serious barrier in %s',
    async (colorScheme) => {
      const tab = await world.openTab();
      await tab.page.emulateMedia({ colorScheme });
      await tab.go();
      await tab.sees('Sign in to Metaledger');
      const barriers = await tab.barriers();
      await tab.paste(world.server.token as string);
      for (const [route, text] of VIEWS) {
        await tab.go(route);
        await tab.sees(text, 'main');
        barriers.push(...(await tab.barriers()).map((barrier) => `${route} ${barrier}`));
      }
      await tab.button('Import suppliers').click();
      await tab.sees('This would be accepted', 'dialog');
      expect([...barriers, ...(await tab.barriers())]).toEqual([]);
    },
    120_000,
  );

  it.each([
    ['/packages', 'New package', 'Create the package'],
    ['/catalog', 'Name an organization', 'Organization id'],
    ['/timeline/4', 'Revert', 'Would be'],
  ])('has no serious barrier in the dialog of %s for "%s"', async (route, button, text) => {
    const tab = await world.signIn(world.server, route);
    await tab.button(button).click();
    await tab.sees(text, 'dialog');
    expect(await tab.barriers()).toEqual([]);
  });

  it('lets a keyboard leave the editor, and gives the focus back after a dialog', async () => {
    const tab = await world.signIn(world.server, '/catalog/object/part/edit');
    await tab.field('Definition').press('Tab');
    expect(await tab.field('Package').and(tab.page.locator(':focus')).count()).toBe(1);
    await tab.button('Go to a moment').press('Enter');
    await tab.field('Commit').press('Escape');
    await tab.sees('Go to a moment', 'button:focus');
  });

  it('loads in under 300 KB', async () => {
    const tab = await world.openTab({ emptyCache: true });
    const requests: Request[] = [];
    tab.page.on('requestfinished', (request) => requests.push(request));
    await tab.go();
    await tab.paste(world.server.token as string);
    await tab.sees('workshop_overview');
    const sizes = await Promise.all(requests.map((request) => request.sizes()));
    expect(requests.filter((request) => request.resourceType() === 'script')).toHaveLength(1);
    expect(sizes.reduce((sum, { responseBodySize }) => sum + responseBodySize, 0)).toBeLessThan(300_000);
  });

  it("shows users' text as text", async () => {
    const body = object('hostile', HOSTILE, { note: { type: 'text', label: HOSTILE } });
    const { seq } = await world.server.save('object', body, `?message=${encodeURIComponent(HOSTILE)}`);
    ok(await world.server.post('/data/hostile', { note: HOSTILE }));
    ok(await world.server.post('/packages', { id: 'com.example.hostile', name: HOSTILE, version: '1.0.0' }));
    const tab = await world.signIn(world.server);
    const item = '/catalog/object/hostile';
    for (const [route, within] of [
      ['/catalog?q=onerror', 'tbody'],
      [item, 'h1'],
      [`${item}/records`, 'tbody'],
      ['/packages', 'tbody'],
      [`${item}/source`, '.cm-content'],
      [`${item}/history`, '.entries'],
      [`/timeline/${seq}`, '.difference'],
      [`/catalog/object/${encodeURIComponent(HOSTILE)}`, 'h1'],
    ]) {
      await tab.go(route);
      await tab.sees(HOSTILE, within);
      expect(await tab.page.locator('main img[src], main script').count()).toBe(0);
    }
  });

  it('decodes a name in the URL once, and knows no other views than its own', async () => {
    const tab = await world.signIn(world.server);
    for (const [route, title] of [
      [`/catalog/object/${encodeURIComponent('a%41/b?c')}?org=north`, 'a%41/b?c'],
      ['/timeline/4x', 'Not found'],
      ['/catalog/object/100%', '100%'],
      ['/catalog/object', 'Not found'],
      ['/timeline/4/', 'Commit 4'],
    ]) {
      await tab.go(route);
      await tab.sees(title, 'h1');
    }
  });

  it('lets a slow read finish while commits arrive, and then reads again', async () => {
    const { server } = world;
    const tab = await world.signIn(server, '/timeline');
    await tab.sees('live', '.page-head');
    const cancelled: string[] = [];
    tab.page.on('requestfailed', (request) => cancelled.push(request.url()));
    const release = await tab.holdBack(/_search\?type=job/);
    await Promise.all([tab.page.waitForRequest(/_search\?type=job/), tab.go('/catalog?type=job')]);
    const { seq } = await server.save('object', object('meanwhile', 'Meanwhile'));
    await tab.sees(`Now, at commit ${seq}`);
    const again = tab.page.waitForRequest(/_search\?type=job/);
    release();
    await tab.sees('No item matches');
    await again;
    expect(cancelled.filter((url) => url.includes('type=job'))).toEqual([]);
  });

  it('counts the findings that the server left out', async () => {
    const users = Array.from({ length: 1005 }, (_, index) => object(`spoke_${index}`, 'Spoke', { hub: lookup('hub') }));
    ok(await world.server.post('/apply', { objects: [object('hub', 'Hub'), ...users] }));
    const tab = await world.signIn(world.server, '/catalog/object/hub');
    await tab.button('Delete').click();
    await tab.sees('1,005 findings, of which 1,000 are listed.', 'dialog');
  });

  it('pages a long catalog on the server', async () => {
    const hooks = Array.from({ length: 120 }, (_, index) => ({ name: `hook_${100 + index}` }));
    ok(await world.server.post('/apply', { hooks }));
    const tab = await world.signIn(world.server, '/catalog?type=hook');
    await tab.sees('1–50 of 120');
    const reply = tab.page.waitForResponse(/offset=50/);
    await tab.button('Next').click();
    expect((await (await reply).json()).items).toHaveLength(50);
    await tab.sees('hook_150');
    expect(tab.page.url()).toContain('page=2');
  });
});
