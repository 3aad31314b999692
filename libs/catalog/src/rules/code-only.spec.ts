import { object } from '../testing/bodies';
import { given, save } from '../testing/given';

it('refuses to store an item of a type that only code may define', () => {
  given(save('object', object('deal')))
    .when(save('object_extension', { name: 'more', extend: 'deal' }))
    .thenRefused('NOT_CREATABLE', { rule: 'code-only' });
});
