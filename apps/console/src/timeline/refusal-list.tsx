import type { ReactNode } from 'react';
import type { Refusal } from '../api/replies';
import { counted, keyOf, words } from '../format';
import { useCommitAt } from '../state/lookups';
import { useRoute, wholeNumber } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { TextFilter } from '../ui/filters';
import { Card, Table } from '../ui/layout';
import { Badge, ItemLink, Time } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';

/** The most that the server gives. */
const LIMIT = 1000;
const MOST_ITEMS = 3;

export function RefusalList(): ReactNode {
  const { at } = useScope();
  const { actor } = useRoute().params;
  const result = useReply<{ refusals: Refusal[] }>(
    { path: '/log/refusals', query: { actor, limit: LIMIT } },
    { smooth: true },
  );
  const { commit } = useCommitAt(at);
  const until = wholeNumber(at) === undefined ? at : commit?.ts;
  const existed = ({ ts }: Refusal): boolean => at === undefined || Date.parse(ts) <= Date.parse(until ?? '');
  return (
    <>
      <div className="filters" role="search">
        <TextFilter param="actor" label="Actor" placeholder="Exact name" />
        <button type="button" onClick={result.reload}>
          Refresh
        </button>
      </div>
      <Card>
        <Loaded result={result}>
          {({ refusals }) => (
            <>
              <Paged rows={refusals.filter(existed)} size={50} inUrl>
                {(rows) =>
                  rows.length === 0 ? (
                    <Empty icon="ok" title="No refusals">
                      Refused commands are listed here, without their bodies. Dry runs are not.
                    </Empty>
                  ) : (
                    <Table label="Refusals" columns={['Time', 'Actor', 'Command', 'Item', 'Reason']}>
                      {rows.map((refusal, index) => (
                        <RefusalRow key={index} refusal={refusal} />
                      ))}
                    </Table>
                  )
                }
              </Paged>
              {refusals.length === LIMIT && (
                <p className="padded muted">Only the newest {counted(LIMIT, 'refusal')} were read.</p>
              )}
            </>
          )}
        </Loaded>
      </Card>
    </>
  );
}

function RefusalRow({ refusal }: { refusal: Refusal }): ReactNode {
  const { ts, actor, command, type, name, organizationId, code, rules, count } = refusal;
  const items = type && name ? [{ type, name, organizationId }] : (refusal.items ?? []);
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
        {items.slice(0, MOST_ITEMS).map((item) => (
          <p key={keyOf(item)}>
            <ItemLink item={item} />
          </p>
        ))}
        {items.length > MOST_ITEMS && <p className="muted">and {items.length - MOST_ITEMS} more</p>}
      </td>
      <td>
        <Badge tone="error">{code}</Badge>
        <p className="mono muted">{rules.join(', ')}</p>
      </td>
    </tr>
  );
}
