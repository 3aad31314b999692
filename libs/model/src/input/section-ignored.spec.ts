import { manifest, page } from '../../../catalog/src/testing/bodies';
import { apply, given, itemsOf } from '../../../catalog/src/testing/given';

it('lists the sections that are not kept in one warning', () => {
  given()
    .when(apply({ i18n: {}, api: {}, requires: [], pages: [page('home')] }))
    .thenAdvises({ rule: 'section-ignored', message: expect.stringContaining('i18n, api, requires') });
});

it('refuses all the misspelt sections at once', () => {
  expect(() => itemsOf({ objcts: [], i18m: {} })).toThrow(/"objcts".*"objects".*"i18m".*"i18n"/);
});

it('gives unnamed views, seeds and translations names', () => {
  const seed = { object: 'deal', records: [] };
  const bundle = {
    manifest: manifest('com.example.crm'),
    data: [seed, seed],
    translations: [{ en: {} }],
    views: [{ object: 'deal' }],
  };
  expect(itemsOf(bundle).items.map(({ ref }) => `${ref.type}/${ref.name}`)).toEqual([
    'seed/com_example_crm.deal',
    'seed/com_example_crm.deal_2',
    'translation/com_example_crm',
    'view/deal',
  ]);
});
