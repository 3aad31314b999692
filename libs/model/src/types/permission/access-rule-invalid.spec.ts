import { formula, text } from '../../../../catalog/src/testing/bodies';
import { given, rename, save } from '../../../../catalog/src/testing/given';

const deal = (fields = {}, more = {}) => ({
  name: 'deal',
  fields: { region: text, big: formula('record.region == "x"'), ...fields },
  ...more,
});
const set = (rule) => ({
  name: 'sales',
  objects: {},
  rowLevelSecurity: [{ name: 'near', object: 'deal', operation: 'select', ...rule }],
});
const start = () => given(save('object', deal()));

it.each([
  { using: 'region.matches("n.*")' },
  { using: 'current_user.zones.exists(zone, zone == region)' },
  { using: 'region == current_user.home.zone' },
  { using: "region LIKE 'n%'" },
  { using: "regoin = 'north'" },
  { using: `"region" <> 'north'` },
  { using: { dialect: 'js', source: 'true' } },
  { using: 'isNight()', object: '*' },
  { using: 'true', operation: 'read' },
  { check: 'true' },
  { using: 'true', positions: 'boss' },
])('refuses the row rule %j', (rule) => {
  start()
    .when(save('permission', set(rule)))
    .thenRefused('INVALID_METADATA', { rule: 'access-rule-invalid' });
});

it('refuses a field that is not there, and lets a rule on every object name any', () => {
  start()
    .when(save('permission', set({ using: 'regoin == "x"' })))
    .thenRefused('INVALID_METADATA', { rule: 'expression-field-unknown' });
  start()
    .when(save('permission', set({ object: '*', using: 'zone == current_user.zone' })))
    .thenAdvises({ rule: 'access-rule-invalid', severity: 'warning' });
});

it('refuses a rename that a rule on every object cannot follow', () => {
  const world = given(
    save('object', deal({ zone: text })),
    save('permission', set({ object: '*', using: 'zone == "n"' })),
  );
  world
    .when(rename('object', 'deal', 'area', { field: 'zone' }))
    .thenRefused('INVALID_METADATA', { rule: 'access-rule-invalid' });
  world.when(rename('object', 'deal', 'area', { field: 'region' })).thenAdvises();
});

it('refuses a change of an object that would take the SQL from a rule', () => {
  given(save('object', deal()), save('permission', set({ using: 'big' })))
    .when(save('object', deal({ big: formula('record.region.matches("x")') })))
    .thenRefused('INVALID_METADATA', { rule: 'access-rule-invalid' });
});

it('only warns of a rule that is switched off, and of what needs a hierarchy or a master', () => {
  const sharing = { name: 'up', object: 'deal', condition: 'true', sharedWith: { type: 'team', value: 'a' } };
  for (const [step, rule] of [
    [save('permission', set({ using: 'region.matches("n")', enabled: false })), 'access-rule-invalid'],
    [save('permission', { name: 'sales', objects: { deal: { readScope: 'unit' } } }), 'needs-hierarchy'],
    [save('sharing_rule', sharing), 'needs-hierarchy'],
    [save('object', deal({}, { sharingModel: 'controlled_by_parent' })), 'master-missing'],
  ])
    start().when(step).thenAdvises({ rule, severity: 'warning' });
});

it('rewrites a position that a rule compares with', () => {
  const { catalog } = given(
    save('object', deal()),
    save('position', { name: 'boss' }),
    save('permission', set({ using: "'boss' in current_user.positions" })),
    rename('position', 'boss', 'lead'),
  );
  expect(catalog.served({ type: 'permission', name: 'sales' }).base.text).toContain("'lead' in current_user.positions");
});
