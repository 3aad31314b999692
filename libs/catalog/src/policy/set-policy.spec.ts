import { datasource, object, page } from '../testing/bodies';
import { draft, given, publish, save } from '../testing/given';

const refuse =
  (...rules) =>
  () => ({ kind: 'setPolicy', policy: { refuse: rules } });
const odd = page('home', { colour: 'red' });

it('makes a warning refuse a change, unless it stood already', () => {
  const { when } = given(save('page', odd), refuse('key-unknown'));
  when(save('page', { ...odd, name: 'other' })).thenRefused('INVALID_METADATA', {
    rule: 'key-unknown',
    severity: 'error',
  });
  when(draft('page', { ...odd, name: 'other' })).thenAppends('DraftSaved');
  when(publish('page', 'other')).thenRefused('INVALID_METADATA');
  when(save('page', { ...odd, label: 'Start' })).thenAppends('ItemSaved');
});

it('keeps a suspected secret out of drafts too, and is not lifted by force', () => {
  const { when } = given(
    save('datasource', datasource('crm')),
    save('object', object('deal')),
    refuse('secret-suspected', 'values-hidden'),
  );
  when(draft('page', page('home', { 'x-token': 'marker' }))).thenRefused('INVALID_METADATA', {
    rule: 'secret-suspected',
  });
  when(save('object', object('deal', { datasource: 'crm' }), { force: true })).thenRefused('INVALID_METADATA', {
    rule: 'values-hidden',
  });
});

it('appends nothing for the policy that holds, and refuses a rule that does not exist', () => {
  given().when(refuse()).thenAppends();
  expect(given().when(refuse('key-unknwon')).thenRefused('INVALID_REQUEST').message).toContain('"key-unknown"');
});
