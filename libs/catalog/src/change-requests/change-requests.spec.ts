import { dataset, page } from '../testing/bodies';
import { by, draft, given, inChange, mergeChange, onChange, openChange, remove, rename, save } from '../testing/given';

const home = (more = {}) => save('page', page('home', more));
const edited = [home(), openChange, by('writer', 'author', inChange(home({ label: 'Start' })))];
const labelIn = (catalog) => catalog.served({ type: 'page', name: 'home' }).base.body.label;

it('keeps an edit apart from what is served, until it is merged', () => {
  const catalog = given(home(), openChange)
    .when(inChange(home({ label: 'Start' })))
    .thenAppends('ChangeEditStarted', 'ChangeEdited');
  expect(labelIn(catalog)).toBe('home');
  expect(
    labelIn(
      given(...edited)
        .when(mergeChange)
        .thenAppends({ event: 'ChangeMerged', authors: ['writer'] }, 'ItemSaved'),
    ),
  ).toBe('Start');
});

it('keeps what went live meanwhile at another path', () => {
  const catalog = given(...edited, home({ icon: 'hot' }))
    .when(mergeChange)
    .thenAppends('ChangeMerged', 'ItemSaved');
  expect(catalog.served({ type: 'page', name: 'home' }).base.body).toMatchObject({ label: 'Start', icon: 'hot' });
});

it('drops an item when its edit is undone, or on request', () => {
  given(...edited)
    .when(inChange(home()))
    .thenAppends('ChangeItemDropped');
  given(...edited)
    .when(onChange('dropFromChange', { ref: { type: 'page', name: 'home' } }))
    .thenAppends('ChangeItemDropped');
});

it('appends nothing for a command that changes nothing, even after a rename that the change has yet to follow', () => {
  const renamed = [...edited, rename('page', 'home', 'start')];
  for (const step of [remove('page', 'absent'), save('page', page('start', { label: 'Start' }))])
    given(...renamed)
      .when(inChange(step))
      .thenAppends();
});

it('only advises of a broken reference in an edit, and refuses its merge', () => {
  const broken = inChange(save('dataset', dataset('deals', 'deal')));
  given(openChange).when(broken).thenAdvises({ rule: 'object-reference-unknown' });
  given(openChange, broken).when(mergeChange).thenRefused('INVALID_METADATA', { rule: 'object-reference-unknown' });
});

it('takes no draft, and nothing once it has ended', () => {
  given(openChange)
    .when(inChange(draft('page', page('home'))))
    .thenRefused('INVALID_REQUEST');
  for (const step of [inChange(home()), onChange('commentOnChange', { message: 'Late' }), mergeChange, openChange])
    given(openChange, onChange('closeChange')).when(step).thenRefused('RESOURCE_CONFLICT');
});

it('is closed by its authors and by publishers, and merged only by publishers', () => {
  given(...edited)
    .when(by('other', 'author', onChange('closeChange')))
    .thenRefused('FORBIDDEN');
  given(...edited)
    .when(by('writer', 'author', onChange('closeChange')))
    .thenAppends('ChangeClosed');
  given(...edited)
    .when(by('writer', 'author', mergeChange))
    .thenRefused('FORBIDDEN');
});
