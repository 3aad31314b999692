import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { useViewedMember, ViewAs } from '../access/view-as';
import type { Item, Json } from '../api/replies';
import { clipped, counted, isJson } from '../format';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Card, Table } from '../ui/layout';
import { Pager, usePageInUrl } from '../ui/paging';
import { Empty, Loaded, Notice } from '../ui/states';

const PAGE_SIZE = 25;
const LONGEST_TEXT = 120;

/** The id, the object's fields, and then whichever of the server's own fields have a value on this page. */
function columnsOf({ fields }: Json, records: Json[]): string[] {
  const declared = ['id', ...Object.keys(isJson(fields) ? fields : {})];
  const given = new Set(records.flatMap((record) => Object.keys(record)));
  const filled = [...given].filter((key) => records.some((record) => (record[key] ?? null) !== null));
  return [...new Set([...declared.filter((key) => given.has(key)), ...filled])];
}

export function RecordsTab({ object }: { object: Item }): ReactNode {
  const { at, change } = useScope();
  // One member's records must not stay on show under another's name.
  const viewed = useViewedMember();
  if (at === undefined && change === undefined)
    return (
      <>
        <ViewAs />
        <LiveRecords key={JSON.stringify(viewed)} object={object} />
      </>
    );
  return (
    <Card>
      <Empty icon="database" title="Records are shown only for the live catalog">
        They have no history, and no change holds them.
      </Empty>
    </Card>
  );
}

function LiveRecords({ object: { name, item } }: { object: Item }): ReactNode {
  const [page, onPage] = usePageInUrl();
  const skip = (page - 1) * PAGE_SIZE;
  const viewed = useViewedMember();
  const result = useReply(
    viewed
      ? api.post('/access/records', { body: { ...viewed, object: name, query: { limit: PAGE_SIZE, offset: skip } } })
      : api.get('/data/{object}', { path: { object: name }, query: { top: PAGE_SIZE, skip } }),
    { smooth: true },
  );
  return (
    <Card
      title={viewed ? `Records as ${viewed.member} sees them` : 'Records'}
      aside={
        <>
          {result.data && <span className="count">{counted(result.data.total, 'record')}, read-only</span>}
          {/* Records change with no commit, so the console does not hear of it. */}
          <button type="button" className="small" onClick={result.reload}>
            Refresh
          </button>
        </>
      }
    >
      <Loaded result={result}>
        {({ records, total, hasMore }) => (
          <div aria-busy={result.pending}>
            {records.length === 0 ? (
              <Empty icon="database" title={total === 0 ? 'No records' : 'No records on this page'} />
            ) : (
              <RecordTable columns={columnsOf(item, records)} records={records} />
            )}
            {hasMore && records.length < PAGE_SIZE && (
              <Notice tone="warning" title="These records are too large for one page">
                The server sent only the first {counted(records.length, 'record')} of it.
              </Notice>
            )}
            <Pager page={page} size={PAGE_SIZE} total={total} onPage={onPage} />
          </div>
        )}
      </Loaded>
    </Card>
  );
}

function RecordTable({ columns, records }: { columns: string[]; records: Json[] }): ReactNode {
  return (
    <Table label="Records" columns={columns}>
      {records.map((record, index) => (
        // An external table may have no id.
        <tr key={JSON.stringify([index, record.id])}>
          {columns.map((column) => (
            <Cell key={column} value={record[column] ?? ''} />
          ))}
        </tr>
      ))}
    </Table>
  );
}

function Cell({ value }: { value: unknown }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const shown = isWhole ? text : clipped(text, LONGEST_TEXT);
  return (
    <td className={text.length > 40 ? 'long-text' : 'nowrap'}>
      {shown}{' '}
      {shown !== text && (
        <button type="button" className="link" onClick={() => setWhole(true)}>
          Show all
        </button>
      )}
    </td>
  );
}
