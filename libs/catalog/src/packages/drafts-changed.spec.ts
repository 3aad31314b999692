import { page } from '../testing/bodies';
import { draft, given, install, onPackage } from '../testing/given';

const drafted = (name) => draft('page', page(name), { packageId: 'app' });

it.each(['publishDrafts', 'discardDrafts'])('lets %s take only the drafts that its dry run showed', (kind) => {
  const scenario = given(install('app'), drafted('seen'));
  const planned = onPackage(kind, 'app', { expect: scenario.world.decide(onPackage(kind, 'app')).result.plan });
  given(install('app'), drafted('seen'), drafted('unseen')).when(planned).thenRefused('METADATA_CONFLICT');
  scenario.when(planned).thenAppends({ name: 'seen' });
});
