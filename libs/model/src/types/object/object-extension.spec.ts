import { listView, object, text } from '../../../../catalog/src/testing/bodies';
import { code, given, remove, save } from '../../../../catalog/src/testing/given';

describe('an extension', () => {
  const base = object('deal', { label: 'Deal', indexes: [{ fields: ['title'] }] });
  const extensions = [
    { name: 'late', extend: 'deal', priority: 300, label: 'Late', fields: { title: { type: 'textarea' } } },
    {
      name: 'early',
      extend: 'deal',
      label: 'Early',
      description: 'Extended',
      fields: { tier: text },
      indexes: [{ fields: ['tier'] }],
    },
  ];
  const extended = () => given(save('object', base), code({ object_extensions: extensions }));
  const served = () => extended().catalog.served({ type: 'object', name: 'deal' })!.definition.body;

  it('is merged by priority, and resolves', () => {
    expect(served()).toMatchObject({
      label: 'Late',
      fields: { title: { type: 'textarea' }, tier: text },
      indexes: [{ fields: ['title'] }, { fields: ['tier'] }],
    });
    extended()
      .when(save('view', listView('deal', 'tiers', { columns: ['tier'] })))
      .thenAppends('ItemSaved');
  });

  it('is never absorbed by its base', () => {
    extended().when(save('object', served())).thenAppends();
    const catalog = extended()
      .when(save('object', { ...served(), icon: 'star' }))
      .thenAppends('ItemSaved');
    expect(catalog.slot({ type: 'object', name: 'deal' })?.active?.body).toEqual({ ...base, icon: 'star' });
  });

  it('depends on its object', () => {
    extended().when(remove('object', 'deal')).thenRefused('ITEM_IN_USE');
  });
});
