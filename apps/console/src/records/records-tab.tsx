import { type ReactNode, useState } from 'react';
import { useViewedMember, ViewAs } from '../access/view-as';
import type { Item } from '../api/replies';
import { counted, isJson } from '../format';
import { fieldsOf } from '../state/names';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Card } from '../ui/layout';
import { Pager, usePageInUrl } from '../ui/paging';
import { Empty, Loaded, Notice } from '../ui/states';
import { RecordDialog } from './record-dialog';
import { RecordFilters, useAskedRecords } from './record-filters';
import { useRecordQuery } from './record-names';
import { RecordTable } from './record-table';

const PAGE_SIZE = 25;

export function RecordsTab({ object }: { object: Item }): ReactNode {
  const { at, change } = useScope();
  // One member's records must not stay on show under another's name.
  const viewed = useViewedMember();
  if (at === undefined && change === undefined)
    return (
      <>
        <ViewAs />
        <RecordFilters fields={fieldsOf(object.item)} />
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

function LiveRecords({ object }: { object: Item }): ReactNode {
  const { name, item } = object;
  const [page, onPage] = usePageInUrl();
  const [viewed, query, asked] = [useViewedMember(), useRecordQuery(), useAskedRecords(fieldsOf(item))];
  const result = useReply(query(name, { ...asked, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE }), {
    smooth: true,
  });
  const [editing, setEditing] = useState<{ id?: string }>();
  const isReadOnly = isJson(item.external) && item.external.writable !== true;
  const mayWrite = useScope().may('write-records') && !viewed && !isReadOnly;
  return (
    <Card
      title={viewed ? `Records as ${viewed.member} sees them` : 'Records'}
      aside={
        <>
          {result.data && <span className="count">{counted(result.data.total, 'record')}</span>}
          {/* Records change with no commit, so the console does not hear of it. */}
          <button type="button" className="small" onClick={result.reload}>
            Refresh
          </button>
          {mayWrite && result.error?.code !== 'FORBIDDEN' && (
            <button type="button" className="small primary" onClick={() => setEditing({})}>
              New record
            </button>
          )}
        </>
      }
    >
      <Loaded result={result}>
        {({ records, total, hasMore }) => (
          <div aria-busy={result.pending}>
            {records.length === 0 ? (
              <Empty
                icon="database"
                title={
                  total === 0
                    ? `No records${(asked.search ?? asked.where) === undefined ? '' : ' match'}`
                    : 'No records on this page'
                }
              />
            ) : (
              <RecordTable object={item} records={records} onEdit={mayWrite ? (id) => setEditing({ id }) : undefined} />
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
      {editing && (
        <RecordDialog object={object} id={editing.id} onClose={() => setEditing(undefined)} onDone={result.reload} />
      )}
    </Card>
  );
}
