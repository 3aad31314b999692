import { object } from '../testing/bodies';
import { code, given, save } from '../testing/given';

const inApp = { packageId: 'app' };

it('answers with the first failure: role, code, package, If-Match, shape, destruction, gate', () => {
  const stored = save('object', object('deal'));
  const [broken, emptied] = [{ datasource: 'nothing' }, { fields: {} }];
  const worst = object('deal', { ...broken, ...emptied, label: 7 });
  const stale = { ifMatch: ['sha256:0'] };
  const coded = code({ objects: [object('deal')] });
  given(coded)
    .when(save('object', worst, { ...stale, ...inApp }), { name: 'x', roles: ['author'] })
    .thenRefused('FORBIDDEN');
  given(coded)
    .when(save('object', worst, { ...stale, ...inApp }))
    .thenRefused('NOT_OVERRIDABLE');
  given(stored)
    .when(save('object', worst, { ...stale, ...inApp }))
    .thenRefused('WRITABLE_PACKAGE_REQUIRED');
  given(stored)
    .when(save('object', worst, stale))
    .thenRefused('METADATA_CONFLICT');
  given(stored).when(save('object', worst)).thenRefused('INVALID_METADATA', { path: 'label' }, { path: 'datasource' });
  given(stored)
    .when(save('object', object('deal', { ...broken, ...emptied })))
    .thenRefused('DESTRUCTIVE_CHANGE');
});
