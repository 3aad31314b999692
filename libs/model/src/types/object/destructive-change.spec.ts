import { text } from '../../../../catalog/src/testing/bodies';
import { apply, draft, given, install, publish, save } from '../../../../catalog/src/testing/given';

const inApp = { packageId: 'app' };

describe('a destructive change', () => {
  const deal = (field?) => ({ name: 'deal', fields: field ? { title: field } : {} });

  it.each([
    [undefined, 'field_removed'],
    [{ type: 'number' }, 'field_type_change'],
    [{ type: 'text', required: true }, 'field_required_no_default'],
  ])('to %j needs force on a save, and is advice on a publish', (field, code) => {
    for (const step of [save('object', deal(field)), draft('object', deal(field)), apply({ objects: [deal(field)] })]) {
      given(save('object', deal(text)))
        .when(step)
        .thenRefused('DESTRUCTIVE_CHANGE', { code });
    }
    given(save('object', deal(text)), draft('object', deal(field), { force: true }))
      .when(publish('object', 'deal'))
      .thenAdvises({ code });
  });

  it.each([{ type: 'markdown' }, { type: 'text', required: true, defaultValue: 'x' }])('is not %j', (field) => {
    given(save('object', deal(text)))
      .when(save('object', deal(field)))
      .thenAppends('ItemSaved');
  });

  it('includes pruning an object', () => {
    given(install('app'), save('object', deal(), inApp))
      .when(apply({}, { ...inApp, prune: true }))
      .thenRefused('DESTRUCTIVE_CHANGE', { code: 'object_removed' });
  });
});
