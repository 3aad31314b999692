import { accessChangesOf } from '../aggregate/decided-access';
import { finish } from '../state/steps';
import { formula, text } from '../testing/bodies';
import { apply, given, install, north, onPackage, remove, rename, save } from '../testing/given';

const deal = (more = {}, fields = {}) => ({
  name: 'deal',
  fields: { region: text, amount: { type: 'number' }, ...fields },
  ...more,
});
const line = {
  name: 'line',
  fields: { deal: { type: 'master_detail', reference: 'deal' } },
  sharingModel: 'controlled_by_parent',
};
const EDIT = { allowRead: true, allowEdit: true };
const sales = (more = {}) => ({ name: 'sales', objects: { deal: EDIT }, ...more });
const ruled = (using, more = {}) => ({
  rowLevelSecurity: [{ name: 'near', object: 'deal', operation: 'select', using, ...more }],
});
const hiding = { fields: { 'deal.amount': { readable: false } } };

const changesOf = (steps, step) => finish(accessChangesOf(given(...steps).world.decide(step)));
const briefly = (steps, step) =>
  changesOf(steps, step).map(({ permissionSet, organizationId, positions, together, object, field, gained, lost }) =>
    [
      permissionSet,
      organizationId,
      positions,
      together,
      object,
      field,
      ...gained.map((one) => `+${one}`),
      ...lost.map((one) => `-${one}`),
    ]
      .filter(Boolean)
      .join(' '),
  );
const start = (set = sales(), object = deal()) => [save('object', object), save('permission', set)];

it('lists an action on an object once, and not for each field', () => {
  expect(
    changesOf(start(), save('permission', sales({ objects: { deal: { allowRead: true, allowCreate: true } } }))),
  ).toMatchObject([
    {
      gained: ['create'],
      lost: ['edit'],
      text: 'On "deal", holders of "sales" can now create all records. They can no longer edit records.',
    },
  ]);
  expect(briefly(start(), remove('permission', 'sales'))).toEqual(['sales deal -read -edit']);
});

it('follows a sharing model to the records that hang on it', () => {
  const steps = [apply({ objects: [deal(), line], permissions: [sales({ objects: { deal: EDIT, line: EDIT } })] })];
  expect(briefly(steps, save('object', deal({ sharingModel: 'public_read' })))).toEqual([
    'sales deal +read',
    'sales line +read',
  ]);
});

it('takes a new row rule for a loss, a removed one for a gain, and a changed one for both', () => {
  const near = sales(ruled('region == current_user.region'));
  expect(briefly(start(), save('permission', near))).toEqual(['sales deal -read -edit']);
  expect(briefly(start(near), save('permission', sales()))).toEqual(['sales deal +read +edit']);
  expect(briefly(start(near), save('permission', sales(ruled('amount > 1'))))).toEqual([
    'sales deal +read +edit -read -edit',
  ]);
  expect(briefly(start(), save('permission', sales(ruled('amount > 1', { positions: ['junior'] }))))).toEqual([
    'sales junior deal -read -edit',
  ]);
});

it('sees a rule change with the formula that it reads', () => {
  const steps = start(sales(ruled('is_big')), deal({}, { is_big: formula('record.amount > 9') }));
  expect(briefly(steps, save('object', deal({}, { is_big: formula('true') })))).toEqual([
    'sales deal +read +edit -read -edit',
  ]);
});

it('finds nothing in a rename, a label or another spelling', () => {
  const steps = start(sales({ ...hiding, ...ruled('region == current_user.region') }));
  for (const step of [
    rename('object', 'deal', 'sale'),
    rename('object', 'deal', 'area', { field: 'region' }),
    rename('permission', 'sales', 'sellers'),
    save(
      'permission',
      sales({ label: 'Sales', ...hiding, ...ruled('record.region = current_user.region', { name: 'other' }) }),
    ),
  ])
    expect(briefly(steps, step)).toEqual([]);
});

it('lists a sharing rule, with whom it is for', () => {
  const rule = {
    name: 'big',
    object: 'deal',
    condition: 'record.amount > 9',
    sharedWith: { type: 'position', value: 'boss' },
  };
  expect(changesOf(start(), save('sharing_rule', rule))).toMatchObject([
    {
      gained: ['read'],
      lost: [],
      text: expect.stringContaining('shares with the position "boss" (record.amount > 9)'),
    },
  ]);
});

it('lists a new field or object that a grant reaches, and a formula that no longer hides', () => {
  const steps = start(sales({ objects: { '*': EDIT }, ...hiding }), deal({}, { tax: formula('record.amount / 5') }));
  expect(briefly(steps, save('object', { name: 'note', fields: { title: text } }))).toEqual(['sales note +read +edit']);
  expect(
    briefly(steps, save('object', deal({}, { tax: formula('1'), tier: text, net: formula('record.amount') }))),
  ).toEqual(['sales deal tax +read', 'sales deal tier +read +edit']);
});

it('lists what a set that only restricts does to the holders of another', () => {
  const steps = [...start(), save('permission', { name: 'interns', objects: {}, ...hiding })];
  expect(briefly(steps, save('permission', { name: 'interns', objects: {} }))).toEqual([
    'interns sales deal amount +read +edit',
  ]);
});

it("lists an organization's sets under it, and a package that is switched off", () => {
  const steps = [...start(sales(), deal({ tenancy: { enabled: true } })), save('permission', sales(hiding), north)];
  expect(briefly(steps, remove('permission', 'sales', north))).toEqual(['sales north deal amount +read +edit']);
  expect(briefly(steps, save('object', deal({ tenancy: { enabled: true } }, { tier: text })))).toEqual([
    'sales deal tier +read +edit',
    'sales north deal tier +read +edit',
  ]);
  const packaged = [install('crm'), save('object', deal()), save('permission', sales(), { packageId: 'crm' })];
  expect(briefly(packaged, onPackage('disablePackage', 'crm'))).toEqual(['sales deal -read -edit']);
});

it('lists what two sets gain together on an object that needs a system permission', () => {
  const gated = (more = {}) => deal({ requiredPermissions: ['hr'], ...more });
  const steps = [
    ...start(sales(), gated()),
    save('permission', { name: 'hr', objects: {}, systemPermissions: ['hr'] }),
  ];
  expect(briefly(steps, save('object', gated({ sharingModel: 'public_read' })))).toEqual(['sales hr deal +read']);
});

it('takes a looser check for a gain alone, and says that the records are the same', () => {
  const ruledBy = (check) => sales(ruled('amount > 1', { operation: 'update', check }));
  expect(changesOf(start(ruledBy(undefined)), save('permission', ruledBy('true')))).toMatchObject([
    { gained: ['edit'], lost: [], text: expect.stringMatching(/\(amount > 1\), if afterwards they are .*\(true\)/) },
  ]);
});
