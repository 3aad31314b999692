import { createContext, Fragment, type ReactNode, use } from 'react';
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

/** A dotted path, which breaks after a dot rather than inside a word. */
export function Path({ path }: { path: string }): ReactNode {
  return (
    <span>
      {path.split(/(?<=\.)/).map((step, index) => (
        <Fragment key={index}>
          {step}
          <wbr />
        </Fragment>
      ))}
    </span>
  );
}

/** Where the items that a view names can be seen. It gives nothing for one that cannot. */
export const ItemHrefs = createContext<(item: ItemRef) => string | undefined>(hrefToItem);

export function ItemLink({ item, href: given }: { item: ItemRef; href?: string }): ReactNode {
  const hrefOf = use(ItemHrefs);
  const href = given ?? hrefOf(item);
  return (
    <span className="item-link">
      <span className="muted">{words(item.type)}</span>{' '}
      {href === undefined ? (
        <span className="mono">{item.name}</span>
      ) : (
        <a className="mono" href={href}>
          {item.name}
        </a>
      )}{' '}
      {item.organizationId && <Badge>{item.organizationId}</Badge>}
    </span>
  );
}
