import { dataset, object } from '../testing/bodies';
import { given, inChange, mergeChange, openChange, rename, save } from '../testing/given';

const using = [save('object', object('deal')), openChange, inChange(save('dataset', dataset('deals', 'deal')))];
const renameAmount = rename('object', 'deal', 'value', { field: 'amount' });

it('warns of an open change that uses the old name', () => {
  given(...using)
    .when(renameAmount)
    .thenAdvises({ rule: 'not-rewritten', item: { type: 'change', name: 'fix' } });
});

it('does not warn a change of its own rename, when it is made or merged', () => {
  given(...using)
    .when(inChange(renameAmount))
    .thenAdvises();
  given(...using, inChange(renameAmount))
    .when(mergeChange)
    .thenAdvises();
});
