import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Version } from '../api/replies';
import { hrefTo, navigate, hrefToItem, wholeNumber } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { CommandButton } from '../ui/command';
import { VersionDifference } from '../ui/differences';
import { Card, Toggle } from '../ui/layout';
import { Badge, Time } from '../ui/marks';
import { Empty, Loaded, Notice } from '../ui/states';
import { EraseButton } from './erase';
import { isInherited, type ItemState } from '../state/use-item';

const STEP = 50;

const OPERATIONS: Record<Version['op'], string> = {
  create: 'Created',
  update: 'Changed',
  rename: 'Renamed',
  publish: 'Published',
  revert: 'Restored',
  delete: 'Deleted',
  discard: 'Discarded',
};

function existedAt({ seq, ts }: Version, at: string | undefined): boolean {
  if (at === undefined) return true;
  const moment = wholeNumber(at);
  return moment === undefined ? Date.parse(ts) <= Date.parse(at) : seq <= moment;
}

/**
 * The version that an event replaced. It is found by hash, because the version before a publish is the same draft.
 * After an erased one, the whole body is shown.
 */
function replacedBy(event: Version, events: Version[]): number | undefined {
  if (event.parentHash === null) return event.state === 'active' ? 0 : undefined;
  const replaced = events.find(({ version, hash }) => version < event.version && hash === event.parentHash);
  return replaced?.erased ? 0 : replaced?.version;
}

export function HistoryTab({ state }: { state: ItemState }): ReactNode {
  const { at, me, may, mayNow } = useScope();
  const [limit, setLimit] = useState(STEP);
  const { type, name, organizationId } = state.ref;
  const query = { order: 'desc', limit };
  const history = useReply(
    api.get('/meta/{type}/{name}/history', { path: state.ref, query, organization: organizationId }),
    { smooth: true },
  );
  return (
    <Card
      title="Versions"
      aside={
        <>
          {may('audit') && <a href={hrefTo(['timeline'], { type, name })}>Open in the timeline</a>}
          {mayNow('erase') && <EraseButton item={state.ref} />}
        </>
      }
    >
      <Loaded result={history}>
        {({ events }) => {
          const shown = events.filter((event) => existedAt(event, at));
          const hasOlder = events.length >= limit;
          if (shown.length === 0 && !hasOlder) {
            return (
              <Empty icon="clock" title="No stored versions">
                {state.active?.origin === 'code' &&
                  'A code item changes by deployment, and the timeline records each one.'}
              </Empty>
            );
          }
          return (
            <>
              {organizationId !== undefined && events[0]?.ref.org === null && (
                <Notice tone="neutral" title="These versions are the environment's">
                  {organizationId} has never had its own.{' '}
                  {me.organizationId === undefined && (
                    <a href={hrefToItem({ type, name }, 'history', { org: '' })}>Open them in the whole environment</a>
                  )}
                </Notice>
              )}
              <ol className="entries">
                {shown.map((event) => (
                  <VersionRow key={event.version} event={event} from={replacedBy(event, events)} state={state} />
                ))}
              </ol>
              {hasOlder && (
                <div className="pager">
                  <button type="button" className="small" onClick={() => setLimit(limit * 2)}>
                    Show older versions
                  </button>
                </div>
              )}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}

function VersionRow({ event, from, state }: { event: Version; from?: number; state: ItemState }): ReactNode {
  const { ref, original, mayPublish } = state;
  // The environment's item is served in place of a deleted copy, but a rollback does not replace it.
  const current = isInherited(state) ? undefined : original;
  const { may, mayNow } = useScope();
  const [open, setOpen] = useState(false);
  const { version, op, hash, actor, message, seq, ts, erased } = event;
  const isOwn = (event.ref.org ?? undefined) === ref.organizationId;
  const wasServed = event.state === 'active' && hash !== null && !erased;
  const restorable = mayPublish && isOwn && wasServed && hash !== current?.version && original?.editable !== false;
  const erasable =
    mayNow('erase') && isOwn && hash !== null && !erased && ![current?.version, state.draft?.version].includes(hash);
  return (
    <li>
      <div className="entry">
        <span className="ordinal">v{version}</span>
        <div className="grow">
          <div className="row">
            <strong>{message ?? OPERATIONS[op]}</strong>
            {event.state === 'draft' && <Badge tone="info">draft</Badge>}
            {erased && <Badge tone="warning">erased</Badge>}
          </div>
          <div className="byline detail">
            <strong>{actor}</strong>
            {message !== undefined && <span>{OPERATIONS[op]}</span>}
            {event.ref.name !== ref.name && <span>as {event.ref.name}</span>}
            <Time iso={ts} />
            {may('audit') && <a href={hrefTo(['timeline', seq])}>commit {seq}</a>}
          </div>
        </div>
        {restorable && (
          <CommandButton
            label={`Roll back to v${version}`}
            className="small"
            title={`Roll ${ref.name} back to version ${version}`}
            explanation="That body is appended as a new version, and served under the names that it had. No history is lost."
            verb="Roll back"
            editsChange
            canMerge
            done={`Restored version ${version} of ${ref.name}.`}
            call={api.post('/meta/{type}/{name}/rollback', {
              path: ref,
              body: { toVersion: version },
              organization: ref.organizationId,
              replaces: current?.version,
            })}
            onDone={() =>
              event.ref.name !== ref.name && navigate(hrefToItem({ ...ref, name: event.ref.name }, 'history'))
            }
          />
        )}
        {erasable && <EraseButton item={ref} version={version} />}
        <Toggle label="Changes" open={open} onToggle={setOpen} />
      </div>
      {open && (
        <div className="entry-body">
          <VersionDifference item={ref} from={from} to={version} />
        </div>
      )}
    </li>
  );
}
