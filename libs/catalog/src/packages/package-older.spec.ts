import { manifest } from '../testing/bodies';
import { apply, given } from '../testing/given';

const release = (version) => apply({ manifest: manifest('crm', { version }) });

it.each([
  ['1.10.0', '1.9.0', [{ rule: 'package-older', path: 'version' }]],
  ['2.0.0', '2.0.0-beta.1', [{ rule: 'package-older' }]],
  ['1.9.0', '1.10.0', []],
  ['1.0.0', '1.0.0', []],
])('judges going from %s to %s', (installed, next, findings) => {
  given(release(installed))
    .when(release(next))
    .thenAdvises(...findings);
});
