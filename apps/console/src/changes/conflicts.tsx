import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import type { Change, Conflict } from '../api/replies';
import { SideBySide } from '../code/lazy';
import { keyOf } from '../format';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { Value } from '../ui/differences';
import { Refused } from '../ui/findings';
import { Card } from '../ui/layout';
import { Badge, ItemLink, Path } from '../ui/marks';
import { Paged } from '../ui/paging';

const textOf = (value: unknown): string => (value === undefined ? '(nothing)' : JSON.stringify(value, null, 2));

export function Conflicts({ change }: { change: Change }): ReactNode {
  if (change.status !== 'open') return null;
  const all: (Conflict & { take?: string })[] = [...change.conflicts, ...change.resolutions];
  return (
    <Paged rows={all} size={5}>
      {(rows) =>
        rows.map((conflict) => (
          <ConflictCard key={`${keyOf(conflict.item)} ${conflict.path}`} change={change} conflict={conflict} />
        ))
      }
    </Paged>
  );
}

function ConflictCard({ change, conflict }: { change: Change; conflict: Conflict & { take?: string } }): ReactNode {
  const { item, path, take: taken } = conflict;
  const { me, may } = useScope();
  const action = useAction();
  const choice = (take: 'change' | 'live', label: string): ReactNode => {
    const options = {
      path: { change: change.name },
      body: { ...item, path, take, seen: conflict.live ?? null },
      organization: change.organizationId,
    };
    const resolve = async (): Promise<void> => {
      await send(api.post('/changes/{change}/resolve', options));
    };
    return (
      <button
        type="button"
        className="small"
        disabled={action.busy || take === taken}
        onClick={() => action.run(resolve)}
      >
        {label}
      </button>
    );
  };
  return (
    <Card
      title={
        <>
          {taken ? <Badge tone="ok">resolved: {taken}</Badge> : <Badge tone="error">conflict</Badge>}{' '}
          <ItemLink item={item} />{' '}
          {path === '' ? (
            'as a whole'
          ) : (
            <code>
              <Path path={path} />
            </code>
          )}
        </>
      }
      aside={
        may('draft') && (
          <>
            {choice('live', 'Take the live value')}
            {choice('change', "Take the change's value")}
          </>
        )
      }
    >
      {action.error && <Refused error={action.error} />}
      <SideBySide labels={['Live', 'In the change']} left={textOf(conflict.live)} right={textOf(conflict.change)} />
      <div className="padded stack muted">
        {path === '' ? (
          <details>
            <summary>What both started from</summary>
            <pre className="mono prose">{textOf(conflict.base)}</pre>
          </details>
        ) : (
          <p className="prose">
            Both started from{' '}
            <code>
              {conflict.base === undefined ? 'nothing' : <Value value={conflict.base} beside={conflict.live} />}
            </code>
          </p>
        )}
        {may('publish') && !change.authors.includes(me.name) && (
          <p>Resolving it makes you an author, so somebody else must then approve the change.</p>
        )}
      </div>
    </Card>
  );
}
