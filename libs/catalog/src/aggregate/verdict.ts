import { type Finding, isError, itemKey, present, type RawFinding, refusalFor } from '@metaledger/model';
import { shownTo } from '../access/shown-to';
import { savesDraft } from '../edits/item-edit';
import type { Staged } from '../edits/trial';
import type { Impact } from '../findings/impact';
import { itemInUse } from '../items/item-in-use';
import { malformed } from '../items/malformed';
import { unforcedCredentials } from '../items/new-credentials';
import { refusesUnder } from '../policy/policy';

/** All that judging a proposal has found. */
export interface Found {
  /** Of the edited items' bodies and references, and those of their dependants. */
  readonly impact: Impact;
  /** Of the rules about the whole command. */
  readonly own: readonly RawFinding[];
  readonly losses: readonly RawFinding[];
}

/** The gate's last step. It throws the refusal that says most, or else gives the advisories. */
export function verdictOn(trial: Staged, found: Found): Finding[] {
  const { after, effective, proposal, purpose, requester } = trial;
  const impact = softened(found.impact, trial);
  const overwritten = found.own.filter((finding) => finding.needsForce && isError(finding));
  const own = [
    ...found.own.filter((finding) => !overwritten.includes(finding)),
    ...found.losses.map((loss): RawFinding => ({ ...loss, severity: 'warning' })),
  ];
  const isDraft = purpose.kind === 'edit' || effective.some(savesDraft);
  const refusing = own
    .filter((finding) => !isDraft && refusesUnder(after, finding))
    .map((finding): RawFinding => ({ ...finding, severity: 'error' }));
  const credentials = unforcedCredentials(trial);
  const errors = [...credentials, ...refusing, ...shownTo(requester.caller, impact.errors)];
  const destructive = proposal.losses === 'refuse' ? found.losses.filter(isError) : [];

  const misshapen = malformed(trial, errors);
  if (misshapen) throw misshapen;
  // One `force` lifts all three, so whoever decides on it must have seen them all.
  if (destructive.length > 0) throw refusalFor('DESTRUCTIVE_CHANGE', [...destructive, ...overwritten, ...credentials]);
  if (overwritten.length > 0) throw refusalFor('METADATA_CONFLICT', [...overwritten, ...credentials]);
  if (errors.length > 0) throw itemInUse(trial, errors) ?? refusalFor('INVALID_METADATA', errors);

  const advice = [...own, ...shownTo(requester.caller, impact.advisories)];
  // The list has a limit, and a review must not lose an error to it.
  if (purpose.kind !== 'live') advice.sort((left, right) => Number(isError(right)) - Number(isError(left)));
  return present(advice);
}

/** Of the errors of a change request, only those that refuse a draft refuse an edit. A review lists them all. */
function softened({ errors, advisories }: Impact, { purpose, edits }: Staged): Impact {
  if (purpose.kind === 'live') return { errors, advisories };
  const edited = new Set(purpose.kind === 'edit' ? edits.map(({ ref }) => itemKey(ref)) : []);
  const refuses = ({ refusesDraft, item }: RawFinding): boolean => refusesDraft === true && edited.has(itemKey(item));
  return { errors: errors.filter(refuses), advisories: [...errors.filter((error) => !refuses(error)), ...advisories] };
}
