import type { ReactNode } from 'react';
import type { Receipt } from '../api/replies';
import { counted, keyOf, numeral } from '../format';
import { Checkbox } from './inputs';
import { Badge, ItemLink } from './marks';
import { Paged } from './paging';
import { Notice } from './states';

export function MergeChoice(props: { checked: boolean; onChange: (checked: boolean) => void }): ReactNode {
  return <Checkbox label="Merge organizations' copies" {...props} />;
}

/** What a dry run with that choice would do to organizations' items. */
export function MergeOutcomes({ rehearsed }: { rehearsed?: Receipt }): ReactNode {
  const outcomes = rehearsed?.organizations;
  if (!outcomes) return null;
  if (outcomes.length === 0) return <Notice tone="neutral" title="No organization's item would change" />;
  const merged = outcomes.filter(({ outcome }) => outcome === 'merged');
  const setAside = outcomes.filter(({ outcome }) => outcome === 'set_aside');
  return (
    <>
      <Notice
        tone={setAside.length > 0 ? 'warning' : 'info'}
        title={`${counted(merged.length, 'item')} would be merged, and ${numeral(setAside.length)} set aside`}
      >
        Where both have changed a value, the organization's stays.{' '}
        {setAside.length > 0 &&
          'An item that is set aside is no longer served. It becomes a draft, unless it has one, and its history keeps it.'}
      </Notice>
      <Paged rows={[...setAside, ...merged]} size={10}>
        {(rows) => (
          <ul className="findings" aria-label="Organizations' items">
            {rows.map((row) => (
              <li key={keyOf(row)}>
                <div className="grow">
                  <ItemLink item={row} />{' '}
                  {row.outcome === 'merged' ? <Badge tone="ok">merged</Badge> : <Badge tone="warning">set aside</Badge>}
                  {row.version !== undefined && <p className="muted detail">Version {row.version} in its history</p>}
                </div>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </>
  );
}
