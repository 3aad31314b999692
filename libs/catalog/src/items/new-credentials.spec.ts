import { datasource, manifest, page } from '../testing/bodies';
import { apply, draft, given, publish, save } from '../testing/given';

const [URL, OTHER] = ['one', 'two'].map((password) => `https://bot:made-up-${password}@hooks.example.test/in`);
const leaky = page('help', { description: URL });
const CREDENTIAL = { rule: 'secret-suspected', code: 'credential' };

it.each([
  ['a save', (options) => save('page', leaky, options)],
  ['a draft', (options) => draft('page', leaky, options)],
  ['a bundle', (options) => apply({ pages: [leaky] }, options)],
  ['a key', (options) => save('page', page('help', { 'x-hooks': { [URL]: true } }), options)],
  ['a manifest', (options) => apply({ manifest: manifest('crm', { description: URL }) }, options)],
])('refuses a credential in %s without repeating it, unless it is forced', (_, command) => {
  const refusal = given().when(command({})).thenRefused('INVALID_METADATA', CREDENTIAL);
  expect(JSON.stringify([refusal.message, refusal.issues])).not.toContain('made-up');
  expect(given().world.decide(command({ force: true })).facts).not.toEqual([]);
});

it('asks only once for the same text, and again for another', () => {
  const drafted = given(draft('page', leaky, { force: true }));
  drafted.when(publish('page', 'help')).thenAppends('ItemPublished');
  drafted.when(save('page', { ...leaky, label: 'Help' })).thenAppends('ItemSaved');
  drafted.when(save('page', { ...leaky, description: OTHER })).thenRefused('INVALID_METADATA', CREDENTIAL);
});

it('lets a text pass that is marked as no secret, and no other', () => {
  const marked = { ...leaky, 'x-no-secret': ['description'] };
  given().when(save('page', marked)).thenAppends('ItemSaved');
  given()
    .when(save('page', { ...marked, label: OTHER }))
    .thenRefused('INVALID_METADATA', { path: 'label' });
});

it("never lets a datasource's own credential pass", () => {
  const body = datasource('crm', { driver: 'postgres', config: { url: 'postgres://crm:made-up@db/crm' } });
  const { issues } = given()
    .when(save('datasource', body, { force: true }))
    .thenRefused('INVALID_METADATA');
  expect(issues).toContainEqual(expect.objectContaining({ rule: 'secret-inline' }));
});
