import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Commit, ItemRef, LogEvent } from '../api/replies';
import { keyOf, words } from '../format';
import { EVENTS_AT_ONCE } from '../state/lookups';
import { hrefTo, useRoute } from '../state/route';
import { useReply } from '../state/use-reply';
import { Renames, VersionDifference } from '../ui/differences';
import { Badge, ItemLink } from '../ui/marks';
import { Paged, Pager } from '../ui/paging';
import { Loaded } from '../ui/states';
import { CatalogChanges } from './catalog-changes';
import { isCutShort, isDraftEvent, namesItem, renamesIn } from './commit-words';
import { FilterNotice, useFilterInWords } from './filter-notice';

/** The log's diff covers what is served, so a draft's changes come from the item's own versions. */
export function CommitChanges({ commit }: { commit: Commit }): ReactNode {
  const { seq, events } = commit;
  const { change, changeOrganizationId: org = '' } = events.find((event) => event.change) ?? {};
  const isFiltered = useFilterInWords() !== undefined;
  const hasManyDrafts = isCutShort(commit) && events.some(isDraftEvent);
  return (
    <>
      <FilterNotice seq={seq} />
      {change !== undefined && (
        <p className="padded">
          It is a part of the change <a href={hrefTo(['changes', change], { org })}>{change}</a>.
        </p>
      )}
      <Renames renames={events.flatMap(renamesIn)} />
      {hasManyDrafts ? <EventPages seq={seq} /> : <UnservedChanges events={events} />}
      {(isCutShort(commit) || !events.every(isDraftEvent)) && (
        <CatalogChanges
          to={seq}
          none={<p className="padded muted">No served definition {isFiltered && 'of that filter '}changed.</p>}
        />
      )}
    </>
  );
}

function EventPages({ seq }: { seq: number }): ReactNode {
  const [page, setPage] = useState(1);
  const query = { limit: EVENTS_AT_ONCE, offset: (page - 1) * EVENTS_AT_ONCE };
  const { type, name } = useRoute().params;
  const path = { seq: String(seq) };
  const result = useReply(api.get('/log/{seq}/events', { path, query: { ...query, type, name } }), {
    fixed: true,
    smooth: true,
  });
  return (
    <Loaded result={result}>
      {({ events, total }) => (
        <>
          {events.map((event, index) => (
            <EventLine key={index} event={event} />
          ))}
          <Pager page={page} size={EVENTS_AT_ONCE} total={total} onPage={setPage} />
        </>
      )}
    </Loaded>
  );
}

function EventLine({ event }: { event: LogEvent }): ReactNode {
  return (
    <div className="change change-head">
      <Badge>{words(event.event).toLowerCase()}</Badge>{' '}
      {namesItem(event) && event.type !== '_package' ? (
        <ItemLink item={event} />
      ) : (
        <span className="mono">{event.packageId ?? event.name ?? event.organizationId}</span>
      )}
      {event.versions?.map((version) => `v${version}`).join(', ')}
    </div>
  );
}

function UnservedChanges({ events }: { events: LogEvent[] }): ReactNode {
  const drafts = events.filter(isDraftEvent).filter(namesItem).filter(useItemFilter());
  const others = events.filter(
    (event) =>
      ['BodiesErased', 'OrganizationRemoved', 'SecretsResealed'].includes(event.event) ||
      (event.change !== undefined && namesItem(event)),
  );
  return (
    <>
      <Paged rows={others} size={10}>
        {(rows) => rows.map((event, index) => <EventLine key={index} event={event} />)}
      </Paged>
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

function useItemFilter(): (item: ItemRef) => boolean {
  const { type, name } = useRoute().params;
  return (item) => (type ?? item.type) === item.type && (name ?? item.name) === item.name;
}
