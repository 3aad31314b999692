import { board, figure, loadSales, REVENUE, sales } from '../records/sales';
import { openChange } from '../records/shapes';
import { ok } from '../support/client';
import { chromium, describeIf } from '../support/programs';
import { eventually } from '../support/server';
import { useConsole } from './browser';

const HOSTILE = '<img src=x onerror=alert(1)>';
const DRAWN = 'bar column horizontal-bar line area combo scatter pie donut funnel treemap radar'.split(' ');

const card = (title) => `.card:has(h2:text-is("${title}"))`;

describeIf(chromium)('figures in the console', () => {
  const world = useConsole();

  beforeAll(async () => {
    await loadSales(world.server);
    const options = [{ value: 'won', label: 'Won' }];
    const optionsFrom = { object: 'firm', valueField: 'id', labelField: 'region' };
    const widgets = [
      figure('all', { title: 'All', layout: { x: 6, y: 0, w: 6, h: 2 } }),
      figure('cross', {
        title: 'Cross',
        type: 'pivot',
        dimensions: ['stage', 'firm'],
        layout: { x: 0, y: 0, w: 6, h: 4 },
      }),
      ...[...DRAWN, 'sankey'].map((type) =>
        figure(type.replace('-', '_'), { title: type, type, dimensions: ['region'] }),
      ),
    ];
    const globalFilters = [
      { field: 'stage', type: 'select', options },
      { field: 'firm', type: 'lookup', optionsFrom },
    ];
    await world.server.save('dashboard', board(widgets, { globalFilters, dateRange: { field: 'closes' } }));
  });

  it('draws a dashboard in its layout and formats, and in both themes', async () => {
    const tab = await world.signIn(world.server, '/catalog/dashboard/board');
    await tab.sees('€1,324.30', card('All'));
    await tab.sees('Closed won\t€1,000.10\t€20.20\t–\t€1,020.30', card('Cross'));
    await tab.sees('south\t€320.20', card('sankey'));
    const [all, cross] = await Promise.all(
      ['All', 'Cross'].map((title) => tab.page.locator(card(title)).boundingBox()),
    );
    expect([all!.y === cross!.y, all!.x > cross!.x, all!.height < cross!.height]).toEqual([true, true, true]);
    for (const kind of DRAWN)
      await tab.page
        .locator(`${card(kind)} svg text`, { hasText: 'north' })
        .first()
        .waitFor();

    const paints = new Set();
    for (const theme of ['light', 'dark']) {
      await tab.field('Theme').selectOption(theme);
      await eventually(async () => {
        paints.add(
          await tab.page
            .locator(`${card('bar')} svg text`)
            .first()
            .getAttribute('fill'),
        );
        expect(paints.size).toBe(theme === 'light' ? 1 : 2);
      });
      expect(await tab.barriers()).toEqual([]);
    }
    await tab.field('Theme').selectOption('system');
    await tab.button('pie as a table').click();
    await tab.sees('north\t€1,000.10', card('pie'));
    await tab.page.setViewportSize({ width: 375, height: 700 });
    await eventually(async () => expect(await tab.page.evaluate('document.documentElement.scrollWidth')).toBe(375));
  });

  it('filters a dashboard, and keeps the choices in the URL', async () => {
    const tab = await world.signIn(world.server, '/catalog/dashboard/board');
    await tab.field('Stage').selectOption('Won');
    await tab.sees('€1,020.30', card('All'));
    await tab.field('Firm').selectOption('south');
    await tab.page.reload();
    await tab.sees('All\n\n€20.20', card('All'));
    await tab.field('Period').selectOption('Custom');
    await tab.field('Period to').fill('2025-03-30');
    await tab.sees('€0.00', card('All'));
  });

  it('offers the values of the records for a filter that lists none, and shows a plain ratio as a number', async () => {
    const each = { name: 'each', derived: { op: 'ratio', of: ['revenue', 'deals'] } };
    await world.server.save('dataset', { ...sales(), name: 'ratios', measures: [...sales().measures, each] });
    const widgets = [figure('each', { title: 'Each', dataset: 'ratios', values: ['each'] })];
    await world.server.save(
      'dashboard',
      board(widgets, { name: 'bare', globalFilters: [{ field: 'stage', type: 'select' }] }),
    );
    const tab = await world.signIn(world.server, '/catalog/dashboard/bare');
    await tab.field('Stage').selectOption('Closed won');
    await tab.sees('510.15', card('Each'));
  });

  it("lets a reader try a dataset, and shows users' text as text", async () => {
    const { id } = ok(await world.server.post('/data/firm', { name: HOSTILE }));
    const deal = ok(await world.server.post('/data/deal', { firm: id, amount: 5000 }));
    const tab = await world.signIn(
      await world.server.withRoles('analyst', ['reader', 'data-reader']),
      '/catalog/dataset/sales',
    );
    await tab.field('Firm').check();
    await tab.sees('Total\t€6,324.30\t5', 'tfoot');
    await tab.field('Show as').selectOption('bar');
    await tab.page.locator('.chart svg').hover({ position: { x: 120, y: 150 } });
    await tab.sees(HOSTILE, '.chart-tooltip');
    expect([await tab.page.locator('main img[src]').count(), await tab.barriers()]).toEqual([0, []]);
    ok(await world.server.delete(`/data/deal/${deal.id}`));
  });

  it('previews what is being typed, and keeps the last figures while that is no JSON', async () => {
    const tab = await world.signIn(world.server, '/catalog/dashboard/fresh/edit');
    await tab.write({ ...board([figure('won', { filter: { stage: 'won' } })]), name: 'fresh' });
    await tab.sees('€1,020.30', '[aria-label=Preview]');
    await tab.write('{');
    await tab.sees('Not valid JSON');
    await tab.sees('€1,020.30', '[aria-label=Preview]');
  });

  it('shows a reviewer the figures before and after, if they may read records', async () => {
    const { server } = world;
    await server.save('dataset', sales({ ...REVENUE, filter: { stage: 'won' } }), await openChange(server, 'honest'));
    const tab = await world.signIn(server, '/changes/honest');
    await tab.sees('€1,324.30', '[aria-label="All, before"] .before');
    await tab.sees('€1,020.30', '[aria-label="All, after"] .after');
    expect(await tab.barriers()).toEqual([]);
    await tab.link('board').first().click();
    await tab.sees('€1,020.30', card('All'));
    await (
      await world.signIn(await server.withRoles('lead', ['publisher']), '/changes/honest')
    ).sees('Figures are not compared');
  });
});
