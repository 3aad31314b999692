import { sha256 } from '@metaledger/json';
import { dashboard, dataset, datasource, object, page, text } from '../testing/bodies';
import {
  apply,
  discard,
  draft,
  given,
  install,
  onPackage,
  publish,
  remove,
  revertOfLast,
  rollback,
  save,
} from '../testing/given';

const home = (label) => page('home', { label });
const hashOf = (body) => sha256(JSON.stringify(body));
const inApp = { packageId: 'app' };

describe('No change, no event', () => {
  it('whatever the order of keys, or what a read added', () => {
    const { name, fields } = object('deal');
    given(save('object', { name, fields }))
      .when(save('object', { fields, name, _packageId: 'x', _draft: true, origin: 'code' }))
      .thenAppends();
    given(draft('object', { name, fields })).when(draft('object', { fields, name })).thenAppends();
  });

  it('but the order of fields is a change', () => {
    given(save('object', { name: 'deal', fields: { a: text, b: text } }))
      .when(save('object', { name: 'deal', fields: { b: text, a: text } }))
      .thenAppends('ItemSaved');
  });

  it('for deleting or discarding nothing, and for a rollback to what is there', () => {
    for (const step of [remove('page', 'other'), discard('page', 'home'), rollback('page', 'home', 1)])
      given(save('page', home('one')))
        .when(step)
        .thenAppends();
  });
});

describe('drafts', () => {
  it('are consumed by a publish, and count as versions', () => {
    const catalog = given(draft('page', home('one')), discard('page', 'home'), draft('page', home('two')))
      .when(publish('page', 'home'))
      .thenAppends({ event: 'ItemPublished', version: 4 });
    expect(catalog.slot({ type: 'page', name: 'home' })).toMatchObject({
      draft: undefined,
      active: { hash: hashOf(home('two')) },
    });
    given(save('page', home('one')))
      .when(publish('page', 'home'))
      .thenRefused('NO_DRAFT');
  });

  it('outlive a delete and a rollback', () => {
    const catalog = given(save('page', home('one')), draft('page', home('two')), remove('page', 'home'))
      .when(rollback('page', 'home', 1))
      .thenAppends('ItemRestored');
    expect(catalog.slot({ type: 'page', name: 'home' })?.draft?.definition.body).toEqual(home('two'));
  });
});

describe('a rollback', () => {
  const deleted = [install('app'), save('page', home('one'), inApp), remove('page', 'home')];

  it('needs a version with a body', () => {
    given(...deleted)
      .when(rollback('page', 'home', 3))
      .thenRefused('VERSION_NOT_FOUND');
    given(...deleted)
      .when(rollback('page', 'home', 2))
      .thenRefused('VERSION_NOT_RESTORABLE');
  });

  it('brings an item back in its package, if that is still there', () => {
    given(...deleted)
      .when(rollback('page', 'home', 1))
      .thenAppends({ ...inApp, version: 3, restoredFromVersion: 1 });
    given(...deleted, onPackage('deletePackage', 'app'))
      .when(rollback('page', 'home', 1))
      .thenRefused('WRITABLE_PACKAGE_REQUIRED');
  });
});

describe('packages', () => {
  const owned = [install('app'), install('other'), save('page', home('one'), inApp)];

  it('are deleted with their items and drafts', () => {
    given(...owned, draft('page', home('two')))
      .when(onPackage('deletePackage', 'app'))
      .thenAppends('DraftDiscarded', 'ItemDeleted', 'PackageDeleted');
  });

  it('publish their drafts as one change', () => {
    given(
      install('app'),
      draft('dashboard', dashboard('board', 'metrics'), inApp),
      draft('dataset', dataset('metrics', 'deal'), inApp),
      draft('object', object('deal'), inApp),
    )
      .when(onPackage('publishDrafts', 'app'))
      .thenAppends('ItemPublished', 'ItemPublished', 'ItemPublished');
  });
});

describe('a revert', () => {
  it('undoes a commit, and undoing that redoes it', () => {
    const applied = [save('page', home('one')), apply({ pages: [home('two'), page('about')] })];
    given(...applied)
      .when(revertOfLast())
      .thenAppends({ hash: hashOf(home('one')) }, 'ItemDeleted');
    given(...applied, revertOfLast())
      .when(revertOfLast())
      .thenAppends({ hash: hashOf(home('two')) }, { event: 'ItemRestored', name: 'about' });
  });
});

describe('an apply', () => {
  it('All or nothing: it reports every finding, and none that follows from another', () => {
    given()
      .when(
        apply({
          objects: [object('deal', { label: 1 }), object('note', { datasource: 'nothing' })],
          datasets: [dataset('metrics', 'deal')],
        }),
      )
      .thenRefused(
        'INVALID_METADATA',
        { item: { name: 'deal' }, path: 'label' },
        { item: { name: 'note' }, path: 'datasource' },
      );
  });

  it('commits only the plan that was reviewed', () => {
    const bundle = { pages: [home('new'), page('about')] };
    const { plan } = given(save('page', home('one'))).world.decide(apply(bundle)).result;
    given(save('page', home('one')))
      .when(apply({ pages: bundle.pages.toReversed() }, { expect: plan }))
      .thenAppends('ItemSaved', 'ItemSaved');
    given(save('page', home('two')))
      .when(apply(bundle, { expect: plan }))
      .thenRefused('METADATA_CONFLICT');
  });

  it('prunes only with a package, and only in the scopes that the bundle speaks of', () => {
    given()
      .when(apply({}, { prune: true }))
      .thenRefused('INVALID_REQUEST');
    given(
      install('app'),
      save('page', home('one'), inApp),
      save('page', home('own'), { ...inApp, organizationId: 'north' }),
    )
      .when(apply({}, { ...inApp, prune: true }))
      .thenAppends('ItemDeleted');
  });

  it('is authorized by what it changes', () => {
    const publisher = { name: 'release-bot', roles: ['publisher' as const] };
    const stored = save('datasource', datasource('crm'));
    given(stored)
      .when(apply({ datasources: [datasource('crm')], pages: [home('one')] }), publisher)
      .thenAppends('ItemSaved');
    given(stored)
      .when(apply({ datasources: [datasource('crm', { label: 'new' })] }), publisher)
      .thenRefused('FORBIDDEN');
    given(stored).when(revertOfLast(), publisher).thenRefused('FORBIDDEN');
    given()
      .when(apply({ pages: [home('one')] }), { ...publisher, organizationId: 'north' })
      .thenRefused('FORBIDDEN');
  });
});
