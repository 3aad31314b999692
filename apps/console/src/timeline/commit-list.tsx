import { type ReactNode, useState } from 'react';
import type { Query } from '../api/client';
import type { Commit, LogPage } from '../api/replies';
import { fromLocalInput, toLocalInput } from '../format';
import { hrefTo, hrefWith, setFilter, useRoute, wholeNumber } from '../state/route';
import { useScope } from '../state/scope';
import { type Result, useReply } from '../state/use-reply';
import { Input, PackageFilter, TextFilter } from '../ui/inputs';
import { Card, Toggle } from '../ui/layout';
import { Badge, Time } from '../ui/marks';
import { Empty, Loaded } from '../ui/states';
import { TypeFilter } from '../ui/type-filter';
import { CommitChanges } from './commit-changes';
import { deedOf, subjectOf } from './commit-words';

const PAGE_SIZE = 30;

/** The newest commits that match. The page is read once, and after that only what has arrived since. */
function useCommits(filter: Query, isLive: boolean): Result<LogPage> {
  const query = { ...filter, order: 'desc', limit: PAGE_SIZE };
  const page = useReply<LogPage>({ path: '/log', query }, { fixed: true, smooth: true });
  const after = page.pending ? undefined : page.data?.head.seq;
  const arrived = useReply<LogPage>(isLive && after !== undefined && { path: '/log', query: { ...query, after } }).data;
  if (!page.data || !arrived) return page;
  const commits = [...arrived.commits, ...page.data.commits];
  const hasMore = page.data.hasMore || arrived.hasMore || commits.length > PAGE_SIZE;
  return { ...page, data: { ...arrived, commits: commits.slice(0, PAGE_SIZE), hasMore } };
}

/** The filter's bounds, narrowed to the moment in view. */
function boundsAt(at: string | undefined, before: number | undefined, until: string | undefined): Query {
  if (at === undefined) return { before, until };
  const seq = wholeNumber(at);
  if (seq !== undefined) return { before: Math.min(before ?? Infinity, seq + 1), until };
  return { before, until: until !== undefined && Date.parse(until) < Date.parse(at) ? until : at };
}

export function CommitList(): ReactNode {
  const { at } = useScope();
  const { actor, type, name, package: packageId, since, until, before } = useRoute().params;
  const filter = { actor, type, name, package: packageId, since, ...boundsAt(at, wholeNumber(before), until) };
  const result = useCommits(filter, at === undefined && before === undefined);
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
              {(hasMore || before !== undefined) && (
                <div className="pager">
                  {before !== undefined && (
                    <a className="button small" href={hrefWith({ before: undefined })}>
                      Newest
                    </a>
                  )}
                  {hasMore && (
                    <a
                      className="button small"
                      href={hrefWith({ before: commits.at(-1)?.seq })}
                      onClick={() => window.scrollTo(0, 0)}
                    >
                      Older
                    </a>
                  )}
                </div>
              )}
            </div>
          )}
        </Loaded>
      </Card>
    </>
  );
}

function TimeFilter({ param, label }: { param: string; label: string }): ReactNode {
  const value = toLocalInput(useRoute().params[param]).slice(0, 16);
  return (
    <Input
      type="datetime-local"
      label={label}
      value={value}
      onChange={(text) => setFilter({ [param]: fromLocalInput(text) })}
    />
  );
}

function CommitRow({ commit }: { commit: Commit }): ReactNode {
  const [open, setOpen] = useState(false);
  const { seq, message, actor, ts, force } = commit;
  return (
    <li>
      <div className="entry">
        <span className="ordinal">{seq}</span>
        <div className="grow">
          <div className="row">
            <a className="headline" href={hrefTo(['timeline', seq])}>
              {message ?? deedOf(commit)}
            </a>
            <span className="mono muted">{subjectOf(commit)}</span>
            {force && <Badge tone="warning">forced</Badge>}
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
