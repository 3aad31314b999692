import { page } from '../testing/bodies';
import { given, north, rebase, save } from '../testing/given';

it("keeps the organization's value where both changed one path, and says where", () => {
  const { when, catalog } = given(
    save('page', page('home')),
    save('page', page('home', { label: 'North' }), north),
    save('page', page('home', { label: 'Vendor', description: 'New' })),
  );
  when(rebase('page', 'home', north)).thenAdvises({ rule: 'copy-kept', path: 'label' });
  when(rebase('page', 'home', north)).thenAppends('ItemSaved');
  expect(catalog.slot({ type: 'page', name: 'home', ...north }).active.body).toMatchObject({
    label: 'North',
    description: 'New',
  });
  when(rebase('page', 'home', north)).thenAppends();
});
