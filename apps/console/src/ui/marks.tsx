import type { ReactNode } from 'react';
import type { ItemRef } from '../api/replies';
import { dateAndTime, words } from '../format';
import { hrefToItem } from '../state/route';

export type Tone = 'neutral' | 'info' | 'ok' | 'warning' | 'error';

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge tone-${tone}`}>{children}</span>;
}

export function Time({ iso }: { iso: string }): ReactNode {
  return (
    <time dateTime={iso} title={iso}>
      {dateAndTime(iso)}
    </time>
  );
}

export function ItemLink({ item, href = hrefToItem(item) }: { item: ItemRef; href?: string }): ReactNode {
  return (
    <span className="item-link">
      <span className="muted">{words(item.type)}</span>{' '}
      <a className="mono" href={href}>
        {item.name}
      </a>{' '}
      {item.organizationId && <Badge>{item.organizationId}</Badge>}
    </span>
  );
}
