import { page } from '../testing/bodies';
import { given, save } from '../testing/given';

const north = { organizationId: 'north' };

it('lets an organization have its own page, but not its own hook', () => {
  given()
    .when(save('page', page('home'), north))
    .thenAppends({ event: 'ItemSaved', ...north });
  given()
    .when(save('hook', { name: 'audit' }, north))
    .thenRefused('NOT_OVERRIDABLE', { rule: 'not-per-organization' });
});
