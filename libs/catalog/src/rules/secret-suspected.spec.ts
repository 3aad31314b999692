import { page } from '../testing/bodies';
import { given, save } from '../testing/given';

it('warns of a secret outside a datasource, and saves the item', () => {
  given()
    .when(save('page', page('home', { 'x-hook': { token: 'marker' } })))
    .thenAdvises({ rule: 'secret-suspected', severity: 'warning', path: 'x-hook.token' });
});
