import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Change } from '../api/replies';
import { hrefTo, setFilter } from '../state/route';
import { useScope } from '../state/scope';
import { CommandButton } from '../ui/command';
import { type Owner, ownersOf } from '../ui/whose';
import { isEmpty, isHeldUpByOrganizations, isSound } from './obstacles';

/**
 * Approving and merging name the digest that was on screen at the click. A button that no longer applies is hidden
 * rather than left out, so that its open dialog stays to say why it was refused.
 */
export function ChangeActions({ change }: { change: Change }): ReactNode {
  const { me, may } = useScope();
  const { name, digest, authors, openedBy, approvals } = change;
  const target = { path: { change: name }, organization: change.organizationId };
  const leave = (): void => setFilter({ change: undefined });
  const owners = (): Owner[] => ownersOf([...change.packages, ...change.items]);
  const [isOpen, isAuthor] = [change.status === 'open', authors.includes(me.name)];
  const hasApproved = approvals.some(({ actor, current }) => current && actor === me.name);
  const mayDecide = isOpen && may('publish') && !isEmpty(change);
  const hasApprovals = change.missingApprovals === 0 || may('set-policy');
  return (
    <>
      {isOpen && (
        <a className="button" href={hrefTo(['catalog'], { change: name })}>
          Go inside
        </a>
      )}
      <CommandButton
        hidden={!isOpen || !(may('publish') || isAuthor || openedBy === me.name)}
        label="Close"
        title={`Close ${name}`}
        explanation="Nothing of it goes live, and it cannot be opened again."
        verb="Close the change"
        done={`Closed ${name}.`}
        destructive
        servesNothing
        owners={owners}
        call={api.post('/changes/{change}/close', target)}
        onDone={leave}
      />
      <CommandButton
        hidden={!mayDecide || isAuthor || hasApproved}
        label="Approve"
        title={`Approve ${name}`}
        explanation="You approve exactly the edits on this page. The approval lapses at any further edit."
        verb="Approve"
        done={`Approved ${name}.`}
        servesNothing
        owners={owners}
        call={api.post('/changes/{change}/approve', { ...target, body: { digest } })}
      />
      <CommandButton
        hidden={!mayDecide || !hasApprovals || !(isSound(change) || isHeldUpByOrganizations(change))}
        label="Merge"
        className={change.missingApprovals === 0 ? 'primary' : undefined}
        title={`Merge ${name}`}
        explanation="Its edits go live as one commit, which can be reverted."
        verb="Merge"
        canMerge
        done={`Merged ${name}.`}
        owners={owners}
        forceLabel="Allow the destructive change (force)"
        call={api.post('/changes/{change}/merge', { ...target, body: { digest } })}
        onDone={leave}
      />
    </>
  );
}
