import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Refusal } from '../api/replies';
import { counted, groupBy, keyOf, numeral, words } from '../format';
import { instantOf, useCommitAt } from '../state/lookups';
import { useRoute, wholeNumber } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { TextFilter, TimeFilter, TypeFilter } from '../ui/filters';
import { Card, Table, Toggle } from '../ui/layout';
import { Badge, ItemLink, Time } from '../ui/marks';
import { OlderPager } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';

const PAGE_SIZE = 50;
const MOST_ITEMS = 3;

export function RefusalList(): ReactNode {
  const { at } = useScope();
  const { actor, type, name, package: packageId, since, until, before } = useRoute().params;
  const { commit } = useCommitAt(at);
  const moment = wholeNumber(at) === undefined ? at && instantOf(at) : commit?.ts;
  const end = moment === undefined || Date.parse(until ?? '') < Date.parse(moment) ? until : moment;
  const query = { actor, type, name, package: packageId, since, until: end, before, limit: PAGE_SIZE };
  const result = useReply(api.get('/log/refusals', { query }), { smooth: true });
  return (
    <>
      <div className="filters" role="search">
        <TextFilter param="actor" label="Actor" placeholder="Exact name" />
        <TypeFilter />
        <TextFilter param="name" label="Item" placeholder="Exact name" />
        <TextFilter param="package" label="Package" placeholder="Exact id" />
        <TimeFilter param="since" label="Since" />
        <TimeFilter param="until" label="Until" />
        <button type="button" onClick={result.reload}>
          Refresh
        </button>
      </div>
      <Card>
        <Loaded result={result}>
          {({ refusals, hasMore }) => (
            <>
              {refusals.length === 0 ? (
                <Empty icon="ok" title="No refusals">
                  Refused commands are listed here, without their bodies. Dry runs are not.
                </Empty>
              ) : (
                <Table label="Refusals" columns={['Time', 'Actor', 'Command', 'Target', 'Reason']}>
                  {refusals.map((refusal) => (
                    <RefusalRow key={refusal.id} refusal={refusal} />
                  ))}
                </Table>
              )}
              <OlderPager last={hasMore ? refusals.at(-1)?.id : undefined} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}

/** What a refusal was about, besides items. */
const otherTargetsOf = ({
  change,
  packageId,
  tokenId,
  tokenName,
  commitSeq,
  commitId,
  table,
  organizationId,
}: Refusal): string[] =>
  Object.entries({
    change,
    package: packageId,
    token: tokenName ?? tokenId,
    commit: commitSeq ?? commitId,
    table,
    organization: organizationId,
  }).flatMap(([kind, name]) => (name === undefined ? [] : `${kind} ${name}`));

function RefusalRow({ refusal }: { refusal: Refusal }): ReactNode {
  const { ts, actor, command, type, name, organizationId, code, rules, count } = refusal;
  const [isWhole, setWhole] = useState(false);
  const { items: blamed = [], bundle = [], bundleSize = 0 } = refusal;
  const all = type && name ? [{ type, name, organizationId }] : [...blamed, ...bundle];
  const items = groupBy(all, keyOf).map(([first]) => first);
  return (
    <tr>
      <td className="muted nowrap">
        <Time iso={ts} />
      </td>
      <td>{actor}</td>
      <td>
        {words(command)} {count !== undefined && <Badge>{counted(count, 'time')}</Badge>}
      </td>
      <td>
        {items.slice(0, isWhole ? undefined : MOST_ITEMS).map((item) => (
          <p key={keyOf(item)}>
            <ItemLink item={item} />{' '}
            {bundle.length > 0 && blamed.includes(item) && <Badge tone="error">at fault</Badge>}
          </p>
        ))}
        {items.length > MOST_ITEMS && (
          <Toggle label={`All ${counted(items.length, 'item')}`} open={isWhole} onToggle={setWhole} />
        )}
        {isWhole && bundleSize > items.length && <p className="muted">The bundle had {numeral(bundleSize)} in all.</p>}
        <p className="mono">{otherTargetsOf(refusal).join(', ')}</p>
      </td>
      <td>
        <Badge tone="error">{code}</Badge>
        <p className="mono muted">{rules.join(', ')}</p>
      </td>
    </tr>
  );
}
