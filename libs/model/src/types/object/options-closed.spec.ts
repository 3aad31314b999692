import { choice, divided, extension, shared } from '../../../../catalog/src/testing/bodies';
import { given, north, rename, save, south } from '../../../../catalog/src/testing/given';

const open = { ...choice('new'), allowOwnOptions: true };
const adding = (field, ...values) =>
  save('object_extension', extension('deal', {}, { options: { [field]: choice(...values).options } }), north);
const valuesIn = ({ catalog }, scope, field = 'stage') =>
  catalog
    .served({ type: 'object', name: 'deal', ...scope })
    .definition.body.fields[field].options.map(({ value }) => value);
const deal = save('object', divided('deal', { stage: open, kind: choice('a') }));

it('adds options for one organization, once each, and follows a rename of the field', () => {
  const world = given(deal, adding('stage', 'survey', 'new'), rename('object', 'deal', 'phase', { field: 'stage' }));
  expect([valuesIn(world, north, 'phase'), valuesIn(world, south, 'phase')]).toEqual([['new', 'survey'], ['new']]);
});

it('refuses a field that does not invite them, one that is not there, and shared records', () => {
  given(deal)
    .when(adding('kind', 'b'))
    .thenRefused('INVALID_METADATA', { rule: 'options-closed', path: 'options.kind' });
  given(deal).when(adding('none', 'b')).thenRefused('INVALID_METADATA', { rule: 'object-field-ref-unknown' });
  given(save('object', shared('deal', { stage: open })))
    .when(adding('stage', 'b'))
    .thenRefused('INVALID_METADATA', { rule: 'out-of-reach' });
});

it('keeps the environment from closing a field that an organization has added to', () => {
  given(deal, adding('stage', 'survey'))
    .when(save('object', divided('deal', { stage: choice('new'), kind: choice('a') })))
    .thenRefused('INVALID_METADATA', { rule: 'options-closed', item: north });
});
