import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Change, Json, Reply } from '../api/replies';
import { TIMEZONE } from '../figures/figure-frame';
import { FigureTable } from '../figures/figure-table';
import { counted, words } from '../format';
import { hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Card } from '../ui/layout';
import { Paged } from '../ui/paging';
import { Loaded, Notice } from '../ui/states';

type Moved = Reply<'getChangeFigures'>['figures'][number];

const FIGURE_TYPES = ['dashboard', 'dataset', 'object', 'object_extension'];

/** What an open change would do to the figures on dashboards. */
export function MovedFigures({ change: { name, items, packages } }: { change: Change }): ReactNode {
  const mayRead = useScope().may('read-records');
  const mayMove = packages.length > 0 || items.some(({ type }) => FIGURE_TYPES.includes(type));
  const result = useReply(
    mayRead &&
      mayMove &&
      api.get('/changes/{change}/figures', { path: { change: name }, query: { timezone: TIMEZONE } }),
  );
  if (!mayMove) return null;
  if (!mayRead)
    return (
      items.some(({ type }) => type === 'dataset' || type === 'dashboard') && (
        <Notice tone="info" title="Figures are not compared">
          Your roles do not let you read records.
        </Notice>
      )
    );
  return (
    <Card
      title="Figures"
      aside={result.data && <span className="count">{counted(result.data.figures.length, 'widget')} would change</span>}
    >
      <Loaded result={result}>
        {({ figures, unchecked }) => (
          <>
            {figures.length + unchecked.length === 0 && (
              <p className="padded muted">
                No figure on a dashboard would move, with today's records and the default filters.
              </p>
            )}
            <Paged rows={figures} size={10}>
              {(shown) =>
                shown.map((moved) => (
                  <MovedWidget
                    key={[moved.organizationId, moved.dashboard, moved.widget].join('/')}
                    moved={moved}
                    change={name}
                  />
                ))
              }
            </Paged>
            {unchecked.length > 0 && (
              <Notice tone="warning" title={`${counted(unchecked.length, 'widget')} could not be compared`}>
                {[...new Set(unchecked.map(({ dashboard, reason }) => `${dashboard}: ${reason}`))].join(' ')}
              </Notice>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function MovedWidget({ moved, change }: { moved: Moved; change: string }): ReactNode {
  const { dashboard, widget, organizationId, title = words(widget), before, after } = moved;
  const side = (name: string, rows: Json[] | null, others: Json[] | null, absence: string): ReactNode => {
    if (!rows?.length) return <p className="padded muted">{rows ? 'No records match.' : absence}</p>;
    const known = new Set(others?.map((row) => JSON.stringify(row)));
    const fields = moved.fields.filter((column) => rows.some((row) => column.name in row));
    return (
      <FigureTable
        label={`${title}, ${name}`}
        figures={{ rows, fields }}
        classOf={(row) => (known.has(JSON.stringify(row)) ? undefined : name)}
      />
    );
  };
  return (
    <div className="change">
      <div className="change-head">
        <strong>{title}</strong>
        <a
          className="mono"
          href={hrefToItem({ type: 'dashboard', name: dashboard, organizationId }, undefined, {
            change: after !== null && organizationId === undefined && change,
          })}
        >
          {dashboard}
        </a>
        {organizationId !== undefined && <span className="muted">in {organizationId}</span>}
      </div>
      <div className="sides">
        <span>Before</span>
        <span>After</span>
      </div>
      <div className="moved">
        <div>{side('before', before, after, moved.errorBefore?.message ?? 'The change adds this widget.')}</div>
        <div>{side('after', after, before, moved.errorAfter?.message ?? 'The change removes this widget.')}</div>
      </div>
    </div>
  );
}
