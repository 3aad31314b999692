import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Difference, ItemChange, ItemRef } from '../api/replies';
import { clipped } from '../format';
import { useReply } from '../state/use-reply';
import { Table } from './layout';
import { Badge, Path } from './marks';
import { Paged } from './paging';
import { Loaded } from './states';

const LONGEST_VALUE = 1500;
const CONTEXT = 200;
const ONE_LINE = 60;

const ACTIONS = {
  rename: <Badge tone="info">renamed</Badge>,
  create: <Badge tone="ok">created</Badge>,
  update: <Badge tone="info">changed</Badge>,
  delete: <Badge tone="error">deleted</Badge>,
  disable: <Badge tone="warning">disabled</Badge>,
  enable: <Badge tone="ok">enabled</Badge>,
};

/** What happens to an item, around its name. */
export function ChangeHead({
  change,
  children,
}: {
  change: Pick<ItemChange, 'action' | 'shadowed'>;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="change-head">
      {ACTIONS[change.action]}
      {children}
      {change.shadowed && <Badge tone="warning">stored, and shadowed by code</Badge>}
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
                <td className="mono">
                  <Path path={path} />
                </td>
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
