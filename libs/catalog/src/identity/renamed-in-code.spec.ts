import { standingFindings } from '../reads/diagnostics';
import { finish } from '../state/steps';
import { dataset, object, text } from '../testing/bodies';
import { code, deployment, given, rename, save } from '../testing/given';

it('points from a broken dependant to the rename command, which mends it', () => {
  const fields = { title: text, value: { type: 'number', renamedFrom: 'amount' } };
  const deployed = given(
    code({ objects: [object('deal')] }),
    save('dataset', dataset('deals', 'deal')),
    deployment({ objects: [object('deal', { fields })] }),
  );
  expect(finish(standingFindings(deployed.catalog))).toMatchObject([
    { hint: expect.stringContaining('POST /meta/object/deal/rename with {"field":"amount","to":"value"}') },
  ]);
  const mended = deployed.when(rename('object', 'deal', 'value', { field: 'amount' })).thenAppends({ name: 'deals' });
  expect(finish(standingFindings(mended))).toEqual([]);
});
