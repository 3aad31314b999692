import { extension, object, text } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

it("warns that a stored extension's label replaces nothing", () => {
  const step = save('object_extension', extension('deal', { tier: text }, { label: 'Mine' }));
  const { when, world, catalog } = given(save('object', object('deal', { label: 'Deal' })));
  when(step).thenAdvises({ rule: 'label-ignored', path: 'label' });
  world.run(step);
  expect(catalog.served({ type: 'object', name: 'deal' }).definition.body.label).toBe('Deal');
});
