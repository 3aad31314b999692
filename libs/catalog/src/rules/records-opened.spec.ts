import { divided, object, shared } from '../testing/bodies';
import { given, save } from '../testing/given';

it('warns when a divided object becomes shared, even under force, and not when it is closed', () => {
  const { when } = given(save('object', divided('deal')));
  when(save('object', shared('deal'), { force: true })).thenAdvises({ rule: 'records-opened' });
  when(save('object', object('deal'))).thenAdvises();
});
