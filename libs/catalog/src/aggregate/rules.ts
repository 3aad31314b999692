import { isUnmistakable } from '@metaledger/model';
import { approvalRequired } from '../change-requests/approval-required';
import { secretNewlyMissing } from '../datasources/secret-missing';
import { isUpgraded } from '../edits/item-edit';
import { type Check, eachEdit, type Inspection, type Trial } from '../edits/trial';
import { editNotWritable } from '../items/admission';
import { fieldTaken } from '../items/field-taken';
import { nameTaken } from '../items/name-taken';
import { usedByDraft } from '../items/used-by-draft';
import { nameInOrganizations } from '../organizations/name-in-organizations';
import { quotaExceeded } from '../organizations/quota-exceeded';
import { packageDependencyMissing } from '../packages/package-dependency-missing';
import { packageMismatch } from '../packages/package-mismatch';
import { packageNotWritable } from '../packages/package-not-writable';
import { packageOlder } from '../packages/package-older';
import { fieldOfNoObject, renamedUnderRule } from '../permissions/rule-on-every-object';

/** The rules about a whole command, in the order in which the gate asks them. Those about one body are on its type. */

/** Before anything is tried. */
export const ADMISSION: readonly Check<Trial>[] = [eachEdit<Trial>(editNotWritable), approvalRequired];

/** Once the events are on a fork. The first refusal ends the trial. */
export const CHECKS: readonly Check[] = [
  eachEdit((edit, trial) => (isUpgraded(edit) ? undefined : (nameTaken(edit, trial) ?? fieldTaken(edit, trial)))),
  eachEdit((edit, trial) => packageNotWritable(edit, trial) ?? packageMismatch(edit, trial)),
  ({ proposal }) => proposal.conflict,
  nameInOrganizations,
];

/** All of these are asked, and their findings are listed together. */
export const INSPECTIONS: readonly Inspection[] = [
  ({ proposal }) => proposal.findings?.filter((finding) => !isUnmistakable(finding)) ?? [],
  secretNewlyMissing,
  quotaExceeded,
  packageOlder,
  packageDependencyMissing,
  renamedUnderRule,
  fieldOfNoObject,
  usedByDraft,
];
