import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Change } from '../api/replies';
import { counted } from '../format';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Findings } from '../ui/findings';
import { Card } from '../ui/layout';
import { MergeOutcomes } from '../ui/merge-choice';
import { Loaded, Notice } from '../ui/states';
import { isEmpty, isHeldUpByOrganizations } from './obstacles';

export function Readiness({ change }: { change: Change }): ReactNode {
  const { conflicts, findings, missingApprovals, hiddenItems, items } = change;
  const mergeable = change.mergeable && !isEmpty(change);
  const { may, me } = useScope();
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const affected = findings.filter(({ rule }) => rule === 'records-affected');
  const others = findings.filter((finding) => !affected.includes(finding));
  const obstacles = [
    isEmpty(change) && 'It has no edits.',
    conflicts.length > 0 && `It has ${counted(conflicts.length, 'conflict')}.`,
    errors > 0 && `It has ${counted(errors, 'error')}.`,
    isHeldUpByOrganizations(change) &&
      "Only organizations' items are in the way, so it can be merged together with their copies.",
    missingApprovals > 0 && `It needs ${counted(missingApprovals, 'more approval')}.`,
    hiddenItems > 0 && `Your roles do not let you see ${counted(hiddenItems, 'item')} of it.`,
  ];
  return (
    <>
      <Notice tone={mergeable ? 'ok' : 'warning'} title={mergeable ? 'Ready to merge' : 'Not ready to merge'}>
        {obstacles.filter(Boolean).join(' ')}
      </Notice>
      {isHeldUpByOrganizations(change) && may('merge-organizations') && <OrganizationsPreview change={change} />}
      {others.length > 0 && (
        <Card title="Findings">
          <Findings findings={others} />
        </Card>
      )}
      {(!may('read-records') || me.permissionSets) && items.some(({ type }) => type === 'object') && (
        <Notice tone="info" title="Affected records are not counted">
          Your roles do not let you read all records.
        </Notice>
      )}
      {affected.length > 0 && (
        <Card title="Affected records">
          <Findings findings={affected} />
        </Card>
      )}
    </>
  );
}

/** An approver must know what the merge would take out of service. */
function OrganizationsPreview({ change: { name } }: { change: Change }): ReactNode {
  const query = { dryRun: true, force: true, organizations: 'merge' } as const;
  const result = useReply(
    api.post('/changes/{change}/merge', { path: { change: name }, query, body: {}, organization: undefined }),
  );
  return (
    <Card title="What its merge would do to organizations">
      <div className="padded stack">
        <Loaded result={result}>{(rehearsed) => <MergeOutcomes rehearsed={rehearsed} />}</Loaded>
      </div>
    </Card>
  );
}
