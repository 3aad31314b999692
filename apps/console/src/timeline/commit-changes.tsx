import type { ReactNode } from 'react';
import type { Commit, LogDiff } from '../api/replies';
import { keyOf, words } from '../format';
import { useReply } from '../state/use-reply';
import { CatalogChanges, VersionDifference } from '../ui/differences';
import { Badge, ItemLink } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Loaded } from '../ui/states';
import { isDraftEvent, namesItem } from './commit-words';

/** The log's diff covers what is served, so a draft's changes come from the item's own versions. */
export function CommitChanges({ commit: { seq, events } }: { commit: Commit }): ReactNode {
  const drafts = events.filter(isDraftEvent).filter(namesItem);
  const packages = events.filter(({ event }) => event.startsWith('Package'));
  const mayChangeServed = drafts.length < events.length;
  const diff = useReply<LogDiff>(mayChangeServed && { path: '/log/diff', query: { to: seq } }, { fixed: true });
  return (
    <>
      <Paged rows={packages} size={10}>
        {(rows) =>
          rows.map(({ event, packageId }, index) => (
            <div key={index} className="change change-head">
              <Badge>{words(event).toLowerCase()}</Badge> <span className="mono">{packageId}</span>
            </div>
          ))
        }
      </Paged>
      {mayChangeServed && (
        <Loaded result={diff}>
          {(loaded) =>
            loaded.changes.length > 0 ? (
              <CatalogChanges diff={loaded} />
            ) : (
              <p className="padded muted">No served definition changed.</p>
            )
          }
        </Loaded>
      )}
      <Paged rows={drafts} size={10}>
        {(rows) =>
          rows.map((draft) => (
            <div key={keyOf(draft)} className="change">
              <div className="change-head">
                <Badge tone="info">{words(draft.event).toLowerCase()}</Badge> <ItemLink item={draft} />
              </div>
              <VersionDifference item={draft} to={draft.version ?? 0} />
            </div>
          ))
        }
      </Paged>
    </>
  );
}
