import { datasource, manifest, page } from '../testing/bodies';
import { apply, code, draft, given, onPackage, publish, remove, rollback, save, viaAdminRoute } from '../testing/given';

describe('Code wins', () => {
  const coded = code({ pages: [page('home', { label: 'code' })], datasources: [datasource('crm')] });

  it.each([
    ['save', save('page', page('home'), { force: true })],
    ['draft', draft('page', page('home'))],
    ['publish', publish('page', 'home')],
    ['rollback', rollback('page', 'home', 1)],
    ['delete', remove('page', 'home')],
    ['apply', apply({ pages: [page('home')] })],
    ["an organization's save", save('page', page('home'), { organizationId: 'north' })],
    ['a patch', viaAdminRoute('patchDatasource', 'crm')],
  ])('against %s, naming the file', (_, step) => {
    expect(given(coded).when(step).thenRefused('NOT_OVERRIDABLE').message).toMatch(/app\/\w+\.json/);
  });

  it('and counts as unchanged in an apply', () => {
    given(coded)
      .when(
        apply({
          pages: [page('home', { label: 'code' })],
          datasources: [datasource('crm', { config: { password: 'x' } })],
        }),
      )
      .thenAppends();
  });
});

it('keeps a package that comes from code as it is', () => {
  for (const kind of ['disablePackage', 'deletePackage'])
    given(code({ manifest: manifest('app') }))
      .when(onPackage(kind, 'app'))
      .thenRefused('NOT_OVERRIDABLE');
});
