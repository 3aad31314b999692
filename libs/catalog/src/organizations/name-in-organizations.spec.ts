import { divided, extension, object, text } from '../testing/bodies';
import { given, north, rename, save, south } from '../testing/given';

const extended = [
  save('object', divided('deal')),
  ...[north, south].map((scope) => save('object_extension', extension('deal', { tier: text }), scope)),
];
const both = [north, south].map((scope) => ({ rule: 'name-in-organization', item: scope, path: 'fields.tier' }));

it.each([
  ['a new field', save('object', divided('deal', { tier: text }))],
  ['a renamed field', rename('object', 'deal', 'tier', { field: 'title' })],
  ["an extension's field", save('object_extension', extension('deal', { tier: text }))],
])("refuses %s that takes organizations' name, and names each", (_, step) => {
  given(...extended)
    .when(step)
    .thenRefused('RESOURCE_CONFLICT', ...both);
});

it.each([
  ['a new object', save('object', object('visit'))],
  ['a renamed object', rename('object', 'deal', 'visit')],
])("refuses %s that takes the name of an organization's", (_, step) => {
  given(save('object', object('deal')), save('object', object('visit'), north))
    .when(step)
    .thenRefused('RESOURCE_CONFLICT', { rule: 'name-in-organization', item: { name: 'visit', ...north } });
});

it('lets the object itself be renamed', () => {
  const catalog = given(...extended, rename('object', 'deal', 'sale')).catalog;
  expect(catalog.served({ type: 'object', name: 'sale', ...north }).definition.body.fields).toHaveProperty('tier');
});
