import { divided, extension, text } from '../testing/bodies';
import { code, draft, given, north, publish, save, south } from '../testing/given';

const deal = code({ objects: [divided('deal')] });
const adding = (fields, scope = {}, more = {}) => save('object_extension', extension('deal', fields, more), scope);

it.each(['title', 'id', 'organization_id', 'created_at'])('refuses an extension that would replace %s', (name) => {
  for (const scope of [{}, north])
    given(deal)
      .when(adding({ [name]: text }, scope))
      .thenRefused('RESOURCE_CONFLICT', { rule: 'field-taken', path: `fields.${name}` });
});

it("refuses a field that another of the organization's or the environment's extensions has", () => {
  for (const scope of [{}, north])
    given(deal, adding({ tier: text }, scope, { name: 'first' }))
      .when(adding({ tier: text }, north))
      .thenRefused('RESOURCE_CONFLICT', { rule: 'field-taken' });
});

it('lets two organizations use one name', () => {
  given(deal, adding({ tier: text }, north))
    .when(adding({ tier: { type: 'number' } }, south))
    .thenAppends('ItemSaved');
});

it('lets an extension keep a field whose name the object has taken since', () => {
  given(deal, adding({ tier: text }, north), code({ objects: [divided('deal', { tier: text })] }))
    .when(adding({ tier: text, region: text }, north))
    .thenAppends('ItemSaved');
});

it('judges a draft again when it is published', () => {
  given(deal, draft('object_extension', extension('deal', { tier: text }), north), adding({ tier: text }))
    .when(publish('object_extension', 'deal', north))
    .thenRefused('RESOURCE_CONFLICT', { rule: 'field-taken' });
});
