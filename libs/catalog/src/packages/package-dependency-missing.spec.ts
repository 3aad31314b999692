import { manifest } from '../testing/bodies';
import { apply, given, install } from '../testing/given';

it.each([[{ base: '^1.0.0', mail: '*' }], [['base', 'mail']], [[{ id: 'base' }, { id: 'mail' }]]])(
  'warns of what is not installed among %j',
  (dependencies) => {
    given(install('base'))
      .when(apply({ manifest: manifest('crm', { dependencies }) }))
      .thenAdvises({ rule: 'package-dependency-missing', message: expect.stringContaining('"mail"') });
  },
);
