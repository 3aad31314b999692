import { datasource } from '../../../../catalog/src/testing/bodies';
import { given, save } from '../../../../catalog/src/testing/given';

it('warns of a driver that cannot connect here', () => {
  given()
    .when(save('datasource', datasource('crm', { driver: 'mysql', config: { database: 'x' } })))
    .thenAdvises({ rule: 'driver-unavailable' });
});
