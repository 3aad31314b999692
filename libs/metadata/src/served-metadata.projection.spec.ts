import { object, page } from '../../catalog/src/testing/bodies';
import { code, draft, given, install, onPackage, save } from '../../catalog/src/testing/given';
import { ServedMetadataProjection } from './served-metadata.projection';

const servedAfter = (...steps) => new ServedMetadataProjection(given(...steps).catalog);
const home = (label, options = {}) => save('page', page('home', { label }), options);
const north = { organizationId: 'north' };
const labelIn = (served, scope = {}) => served.find({ type: 'page', name: 'home', ...scope })?.base.body.label;

it("serves code over an organization's item, and that over the environment's", () => {
  const stored = [home('shared'), home('own', north)];
  expect([labelIn(servedAfter(...stored)), labelIn(servedAfter(...stored), north)]).toEqual(['shared', 'own']);
  const coded = servedAfter(...stored, code({ pages: [page('home', { label: 'code' })] }));
  expect([labelIn(coded), labelIn(coded, north)]).toEqual(['code', 'code']);
});

it('leaves out the items of a disabled package, and drafts unless it is asked for a preview', () => {
  const served = servedAfter(
    install('app'),
    home('shared'),
    home('own', { ...north, packageId: 'app' }),
    onPackage('disablePackage', 'app'),
    draft('page', page('next')),
  );
  expect(labelIn(served, north)).toBe('shared');
  expect([false, true].map((preview) => served.list('page', undefined, preview).length)).toEqual([1, 2]);
});

it('keeps a list until an event touches its type', () => {
  const { world, catalog } = given(home('one'));
  const served = new ServedMetadataProjection(catalog);
  const commit = (step) => {
    const { facts } = world.decide(step);
    world.run(step);
    for (const { event } of facts) served.apply(event);
  };
  const list = served.list('page');
  commit(save('object', object('deal')));
  expect(served.list('page')).toBe(list);
  commit(home('two'));
  expect(served.list('page').map(({ base }) => base.body.label)).toEqual(['two']);
});

describe('a view container', () => {
  const all = { columns: ['title'] };
  const container = {
    name: 'deal',
    object: 'deal',
    list: all,
    form: {},
    listViews: { wide: { columns: ['amount'] }, all },
    formViews: { all: { type: 'tabbed' } },
  };
  const deal = save('object', object('deal'));

  it('is listed as its entries, without repeats or clashes', () => {
    const entries = servedAfter(deal, save('view', container))
      .list('view')
      .map(({ definition: { body } }) => [body.name, body.viewKind, body.isDefault]);
    expect(entries).toEqual([
      ['deal.all', 'list', true],
      ['deal.all_2', 'form', false],
      ['deal.form', 'form', true],
      ['deal.wide', 'list', false],
    ]);
  });
});
