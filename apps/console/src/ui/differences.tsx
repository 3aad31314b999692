import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Difference, ItemAction, ItemRef, Reply } from '../api/replies';
import { clipped, keyOf } from '../format';
import { hrefToItem, useRoute } from '../state/route';
import { useReply } from '../state/use-reply';
import { Table } from './layout';
import { Badge, ItemLink } from './marks';
import { Paged, Pager } from './paging';
import { Loaded } from './states';

type LogDiff = Reply<'diffCatalog'>;

const LONGEST_VALUE = 1500;
const CONTEXT = 200;
const ONE_LINE = 60;
const ITEMS_AT_ONCE = 10;

const ACTIONS = {
  rename: <Badge tone="info">renamed</Badge>,
  create: <Badge tone="ok">created</Badge>,
  update: <Badge tone="info">changed</Badge>,
  delete: <Badge tone="error">deleted</Badge>,
};

/** What happens to an item, around its name. */
export function ChangeHead({ change, children }: { change: ItemAction; children: ReactNode }): ReactNode {
  return (
    <div className="change-head">
      {ACTIONS[change.action]}
      {children}
    </div>
  );
}

export function Renames({
  renames = [],
}: {
  renames?: readonly { part?: string; from: string; to: string }[];
}): ReactNode {
  return renames.map(({ part = 'item', from, to }, index) => (
    <p key={index} className="padded">
      The {part} <code>{from}</code> is renamed to <code>{to}</code>.
    </p>
  ));
}

function textOf(value: unknown): string {
  const compact = value === undefined ? '' : JSON.stringify(value);
  return compact.length <= ONE_LINE ? compact : JSON.stringify(value, null, 2);
}

/** A long value is shown from just before the place where it differs from the other, until all of it is asked for. */
export function Value({ value, beside }: { value: unknown; beside: unknown }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const [text, other] = [textOf(value), textOf(beside)];
  if (isWhole || text.length <= LONGEST_VALUE) return text;
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  const start = Math.max(0, same - CONTEXT);
  return (
    <>
      {start > 0 && '…'}
      {clipped(text.slice(start), LONGEST_VALUE)}{' '}
      <button type="button" className="link" onClick={() => setWhole(true)}>
        Show all
      </button>
    </>
  );
}

export function DifferenceTable({
  difference: { added, removed, changed, renamed, erased },
}: {
  difference: Difference;
}): ReactNode {
  const all: { path: string; from?: unknown; to?: unknown }[] = [
    ...changed,
    ...added.map(({ path, value }) => ({ path, to: value })),
    ...removed.map(({ path, value }) => ({ path, from: value })),
  ];
  if (erased) return <p className="padded muted">A body was erased, so the difference cannot be shown.</p>;
  if (all.length === 0)
    return renamed ? <Renames renames={renamed} /> : <p className="padded muted">The body is the same.</p>;
  const hasBefore = removed.length + changed.length > 0;
  const hasAfter = added.length + changed.length > 0;
  const columns = ['Path', ...(hasBefore ? ['Before'] : []), ...(hasAfter ? ['After'] : [])];
  return (
    <div className="difference">
      <Renames renames={renamed} />
      <Paged rows={all} size={25}>
        {(rows) => (
          <Table label="Differences" columns={columns}>
            {rows.map(({ path, from, to }, index) => (
              <tr key={index}>
                <td className="mono">{path}</td>
                {hasBefore && (
                  <td>
                    {from !== undefined && (
                      <del>
                        <Value value={from} beside={to} />
                      </del>
                    )}
                  </td>
                )}
                {hasAfter && (
                  <td>
                    {to !== undefined && (
                      <ins>
                        <Value value={to} beside={from} />
                      </ins>
                    )}
                  </td>
                )}
              </tr>
            ))}
          </Table>
        )}
      </Paged>
    </div>
  );
}

export function VersionDifference({ item, from, to }: { item: ItemRef; from?: number; to: number }): ReactNode {
  const options = { path: item, query: { from, to }, organization: item.organizationId ?? undefined };
  // It follows the head, since a later commit may erase one of the two.
  const result = useReply(api.get('/meta/{type}/{name}/diff', options));
  return <Loaded result={result}>{(difference) => <DifferenceTable difference={difference} />}</Loaded>;
}

interface CatalogChangesProps {
  from?: string;
  to?: string | number;
  /** What to show if nothing differs. */
  none: ReactNode;
  /** What to put around the list. */
  frame?: (diff: LogDiff, list: ReactNode) => ReactNode;
}

/** How the catalog differs between two moments, a page at a time. Each item links to a moment at which it existed. */
export function CatalogChanges({ from, to, none, frame = (_, list) => list }: CatalogChangesProps): ReactNode {
  const [page, setPage] = useState(1);
  const { type, name } = useRoute().params;
  const query = { from, to: to?.toString(), type, name, limit: ITEMS_AT_ONCE, offset: (page - 1) * ITEMS_AT_ONCE };
  const result = useReply(api.get('/log/diff', { query }), { fixed: to !== undefined, smooth: true });
  const listOf = (diff: LogDiff): ReactNode => (
    <>
      {diff.changes.map((change) => (
        <div key={keyOf(change)} className="change">
          <ChangeHead change={change}>
            <ItemLink
              item={change}
              href={hrefToItem(change, undefined, { at: change.action === 'delete' ? diff.from : diff.to })}
            />
          </ChangeHead>
          <DifferenceTable difference={change} />
        </div>
      ))}
      <Pager page={page} size={ITEMS_AT_ONCE} total={diff.total} onPage={setPage} />
    </>
  );
  return <Loaded result={result}>{(diff) => frame(diff, diff.total > 0 ? listOf(diff) : none)}</Loaded>;
}
