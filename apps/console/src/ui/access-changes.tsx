import type { ReactNode } from 'react';
import type { Receipt } from '../api/replies';
import { counted } from '../format';
import { Badge } from './marks';
import { Paged } from './paging';

/** Who gains and who loses access to records, in the server's words. */
export function AccessChanges({ access = [], moreAccess }: Pick<Receipt, 'access' | 'moreAccess'>): ReactNode {
  if (access.length === 0) return null;
  return (
    <>
      <Paged rows={access} size={10}>
        {(rows) => (
          <ul className="entries access-changes" aria-label="Changes of access">
            {rows.map(({ gained, lost, text }) => (
              <li key={text}>
                {gained.length > 0 && <Badge tone="warning">Gain</Badge>} {lost.length > 0 && <Badge>Loss</Badge>}{' '}
                {text}
              </li>
            ))}
          </ul>
        )}
      </Paged>
      {moreAccess && <p className="padded muted">And {counted(moreAccess, 'more change')}.</p>}
    </>
  );
}
