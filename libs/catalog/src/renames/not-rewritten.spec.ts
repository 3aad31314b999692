import { dataset, object, text } from '../testing/bodies';
import { draft, given, rename, save } from '../testing/given';

const renameAmount = rename('object', 'deal', 'value', { field: 'amount' });
const hook = (source) => save('hook', { name: 'check', object: 'deal', body: { language: 'js', source } });

it('warns of a script that seems to use the old name, and not of a draft, which is carried along', () => {
  given(save('object', object('deal')), hook('return input.amount > 0;'), draft('dataset', dataset('deals', 'deal')))
    .when(renameAmount)
    .thenAdvises({ rule: 'not-rewritten', item: { type: 'hook' }, path: 'body.source' });
});

it('warns of a draft that already has a field of the new name', () => {
  given(
    save('object', object('deal')),
    draft('object', object('deal', { fields: { ...object('deal').fields, value: text } })),
  )
    .when(renameAmount)
    .thenAdvises({ rule: 'not-rewritten', item: { type: 'object', name: 'deal' } });
});

it('says nothing of a longer word, or of a draft that uses a like field of another object', () => {
  given(
    save('object', object('deal')),
    save('object', object('task')),
    hook('return input.amounts > 0;'),
    draft('dataset', dataset('tasks', 'task')),
  )
    .when(renameAmount)
    .thenAdvises();
});
