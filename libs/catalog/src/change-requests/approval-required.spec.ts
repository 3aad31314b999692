import { approve } from '../../../../apps/metaledger/src/cli/commands/change';
import { page } from '../testing/bodies';
import {
  by,
  draft,
  given,
  inChange,
  install,
  mergeChange,
  north,
  onChange,
  openChange,
  save,
  setPolicy,
} from '../testing/given';

const edit = (label) => by('writer', 'publisher', inChange(save('page', page('home', { label }))));
const approve = (name) => by(name, 'publisher', onChange('approveChange'));
const waiting = [setPolicy({ requiredApprovals: 1 }), openChange, edit('First')];

it("holds back the environment's items and packages, but no draft and no organization's item", () => {
  for (const step of [save('page', page('home')), install('app')])
    given(...waiting)
      .when(step)
      .thenRefused('APPROVAL_REQUIRED');
  given(...waiting)
    .when(draft('page', page('home')))
    .thenAppends('DraftSaved');
  given(...waiting)
    .when(save('page', page('home'), north))
    .thenAppends('ItemSaved');
});

it('lets a change merge once somebody else has approved it', () => {
  given(...waiting)
    .when(mergeChange)
    .thenRefused('APPROVAL_REQUIRED');
  given(...waiting)
    .when(approve('writer'))
    .thenRefused('FORBIDDEN');
  given(...waiting, approve('lead'))
    .when(mergeChange)
    .thenAppends({ event: 'ChangeMerged', approvers: ['lead'] }, 'ItemSaved');
});

it('lets an approval lapse with an edit, even one that is undone', () => {
  given(...waiting, approve('lead'), edit('Second'), edit('First'))
    .when(mergeChange)
    .thenRefused('APPROVAL_REQUIRED');
});
