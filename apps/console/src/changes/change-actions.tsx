import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Change } from '../api/replies';
import { type Owner, ownersOf } from '../ui/whose';
import { hrefTo, setFilter } from '../state/route';
import { useScope } from '../state/scope';
import { CommandButton } from '../ui/command';
import { waitsOnlyForOrganizations } from './obstacles';

/** Approving and merging name the digest that was on screen at the click. */
export function ChangeActions({ change }: { change: Change }): ReactNode {
  const { me, may } = useScope();
  const { name, digest, authors, openedBy, approvals } = change;
  const target = { path: { change: name }, organization: change.organizationId };
  const leave = (): void => setFilter({ change: undefined });
  const owners = (): Owner[] => ownersOf([...change.packages, ...change.items]);
  const isAuthor = authors.includes(me.name);
  const hasApproved = approvals.some(({ actor, current }) => current && actor === me.name);
  return (
    <>
      <a className="button" href={hrefTo(['catalog'], { change: name })}>
        Go inside
      </a>
      {(may('publish') || isAuthor || openedBy === me.name) && (
        <CommandButton
          label="Close"
          title={`Close ${name}`}
          explanation="Nothing of it goes live, and it cannot be opened again."
          verb="Close the change"
          done={`Closed ${name}.`}
          destructive
          owners={owners}
          call={api.post('/changes/{change}/close', target)}
          onDone={leave}
        />
      )}
      {may('publish') && !isAuthor && !hasApproved && (
        <CommandButton
          label="Approve"
          title={`Approve ${name}`}
          explanation="You approve exactly the edits on this page. The approval lapses at any further edit."
          verb="Approve"
          done={`Approved ${name}.`}
          owners={owners}
          call={api.post('/changes/{change}/approve', { ...target, body: { digest } })}
        />
      )}
      {may('publish') && (change.mergeable || waitsOnlyForOrganizations(change)) && (
        <CommandButton
          label="Merge"
          className="primary"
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
      )}
    </>
  );
}
