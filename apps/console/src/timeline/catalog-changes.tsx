import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Reply } from '../api/replies';
import { keyOf, words } from '../format';
import { hrefToItem, useRoute } from '../state/route';
import { useReply } from '../state/use-reply';
import { ChangeHead, DifferenceTable } from '../ui/differences';
import { ItemLink } from '../ui/marks';
import { Pager } from '../ui/paging';
import { Loaded } from '../ui/states';

type LogDiff = Reply<'diffCatalog'>;

const ITEMS_AT_ONCE = 10;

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
      {page === 1 &&
        diff.settings?.map((setting) => (
          <div key={setting.packageId ?? ''} className="change">
            <ChangeHead change={setting}>
              <span className="muted">{words(setting.setting)}</span> <span className="mono">{setting.packageId}</span>
            </ChangeHead>
            {[setting.added, setting.removed, setting.changed].flat().length > 0 && (
              <DifferenceTable difference={setting} />
            )}
          </div>
        ))}
      {diff.changes.map((change) => (
        <div key={keyOf(change)} className="change">
          <ChangeHead change={change}>
            <ItemLink
              item={change}
              href={hrefToItem(change, undefined, {
                at: ['delete', 'disable'].includes(change.action) ? diff.from : diff.to,
              })}
            />
          </ChangeHead>
          <DifferenceTable difference={change} />
        </div>
      ))}
      <Pager page={page} size={ITEMS_AT_ONCE} total={diff.total} onPage={setPage} />
    </>
  );
  return (
    <Loaded result={result}>{(diff) => frame(diff, diff.total > 0 || diff.settings ? listOf(diff) : none)}</Loaded>
  );
}
