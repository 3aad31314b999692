import { type ReactNode, useState } from 'react';
import { api, type Call, type Query, withQuery } from '@metaledger/client';
import { send } from '../api/client';
import type { Commit, LogPage } from '../api/replies';
import { EVENTS_AT_ONCE, instantOf } from '../state/lookups';
import { hrefTo, useRoute, wholeNumber } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { PackageFilter, SelectFilter, TextFilter, TimeFilter, TypeFilter } from '../ui/filters';
import { Card, Toggle } from '../ui/layout';
import { Time } from '../ui/marks';
import { OlderPager } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';
import { CommitBadges } from './commit-badges';
import { CommitChanges } from './commit-changes';
import { deedOf, subjectOf } from './commit-words';

const PAGE_SIZE = 30;

/** Reads only the commits that are new, because a large commit is slow to read. */
async function addNewCommits(call: Call<LogPage>, known: LogPage, signal: AbortSignal): Promise<LogPage> {
  const arrived = await send(withQuery(call, { after: known.head.seq, minSeq: known.head.seq }), signal);
  // There is a gap between these commits and the known ones, so the two cannot be joined.
  if (arrived.hasMore) return arrived;
  const commits = [...arrived.commits, ...known.commits];
  return { ...arrived, commits: commits.slice(0, PAGE_SIZE), hasMore: known.hasMore || commits.length > PAGE_SIZE };
}

/** The filter's bounds, narrowed to the moment in view. */
function boundsAt(at: string | undefined, before: number | undefined, until: string | undefined): Query {
  if (at === undefined) return { before, until };
  const seq = wholeNumber(at);
  if (seq !== undefined) return { before: Math.min(before ?? Infinity, seq + 1), until };
  return { before, until: until !== undefined && Date.parse(until) < Date.parse(at) ? until : instantOf(at) };
}

export function CommitList(): ReactNode {
  const { at } = useScope();
  const {
    actor,
    type,
    name,
    package: packageId,
    since,
    until,
    before,
    control,
    approver,
    inChange,
  } = useRoute().params;
  const controls = { override: control === 'override', force: control === 'force', change: inChange, approver };
  const filter = {
    actor,
    type,
    name,
    package: packageId,
    since,
    ...controls,
    ...boundsAt(at, wholeNumber(before), until),
  };
  const result = useReply(
    api.get('/log', { query: { ...filter, order: 'desc', limit: PAGE_SIZE, maxEvents: EVENTS_AT_ONCE } }),
    { fixed: at !== undefined || before !== undefined, smooth: true, update: addNewCommits },
  );
  return (
    <>
      <div className="filters" role="search">
        <TextFilter param="actor" label="Actor" placeholder="Exact name" />
        <TypeFilter />
        <TextFilter param="name" label="Item" placeholder="Exact name" />
        <PackageFilter />
        <TimeFilter param="since" label="Since" />
        <TimeFilter param="until" label="Until" />
      </div>
      <div className="filters">
        <SelectFilter
          param="control"
          label="Exceptions"
          options={[
            ['override', 'Approvals overridden'],
            ['force', 'Forced'],
          ]}
        />
        <TextFilter param="inChange" label="Of the change" placeholder="Exact name" />
        <TextFilter param="approver" label="Approved by" placeholder="Exact name" />
      </div>
      <Card>
        <Loaded result={result}>
          {({ commits, hasMore }) => (
            <div aria-busy={result.pending}>
              {commits.length === 0 ? (
                <Empty title="No commit matches">
                  <a href={hrefTo(['timeline'])}>Clear the filters</a>
                </Empty>
              ) : (
                <ol className="entries" aria-label="Commits">
                  {commits.map((commit) => (
                    <CommitRow key={commit.seq} commit={commit} />
                  ))}
                </ol>
              )}
              <OlderPager last={hasMore ? commits.at(-1)?.seq : undefined} />
            </div>
          )}
        </Loaded>
      </Card>
    </>
  );
}

function CommitRow({ commit }: { commit: Commit }): ReactNode {
  const [open, setOpen] = useState(false);
  const { seq, message, actor, ts } = commit;
  const { type, name } = useRoute().params;
  return (
    <li>
      <div className="entry">
        <span className="ordinal">{seq}</span>
        <div className="grow">
          <div className="row">
            <a className="headline" href={hrefTo(['timeline', seq], { type, name })}>
              {message ?? deedOf(commit)}
            </a>
            <span className="mono muted">{subjectOf(commit)}</span>
            <CommitBadges commit={commit} />
          </div>
          <div className="byline detail">
            <span>
              <strong>{actor}</strong>
            </span>
            {message !== undefined && <span>{deedOf(commit)}</span>}
            <Time iso={ts} />
          </div>
        </div>
        <Toggle label="Changes" open={open} onToggle={setOpen} />
      </div>
      {open && (
        <div className="entry-body">
          <CommitChanges commit={commit} />
        </div>
      )}
    </li>
  );
}
