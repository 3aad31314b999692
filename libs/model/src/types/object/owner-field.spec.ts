import { divided, extension, formula, lookup, object, text } from '../../../../catalog/src/testing/bodies';
import { given, rename, save } from '../../../../catalog/src/testing/given';

const OWNER_FIELD = { rule: 'owner-field' };

it.each([{ type: 'number' }, { type: 'secret' }, formula("'north'"), lookup('firm')])(
  'refuses an organization_id of %j',
  (organization_id) => {
    given(save('object', object('firm')))
      .when(save('object', divided('deal', { organization_id }), { force: true }))
      .thenRefused('INVALID_METADATA', OWNER_FIELD);
  },
);

it('refuses that from an extension too', () => {
  given(save('object', divided('deal')))
    .when(save('object_extension', extension('deal', { organization_id: { type: 'number' } })))
    .thenRefused('RESOURCE_CONFLICT', { rule: 'field-taken' });
});

it("refuses it in an organization's own object", () => {
  given()
    .when(
      save('object', object('visit', { fields: { organization_id: { type: 'number' } } }), { organizationId: 'north' }),
    )
    .thenRefused('INVALID_METADATA', OWNER_FIELD);
});

it.each([
  ['the command', rename('object', 'deal', 'tenant', { field: 'organization_id' })],
  [
    'renamedFrom',
    save('object', divided('deal', { tenant: { ...text, renamedFrom: 'organization_id' } }), { force: true }),
  ],
])('refuses to rename it by %s', (_, command) => {
  given(save('object', divided('deal', { organization_id: text })))
    .when(command)
    .thenRefused('INVALID_METADATA', OWNER_FIELD);
});
