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
          'What is set aside is no longer served. The whole item becomes a draft, unless it has one, and its history keeps it.'}
      </Notice>
      <OutcomeList outcomes={outcomes} />
    </>
  );
}

type Outcome = NonNullable<Receipt['organizations']>[number];

const ORDER = ['set_aside', 'renamed', 'merged'];

export function OutcomeList({ outcomes }: { outcomes: readonly Outcome[] }): ReactNode {
  const sorted = outcomes.toSorted((left, right) => ORDER.indexOf(left.outcome) - ORDER.indexOf(right.outcome));
  return (
    <Paged rows={sorted} size={10}>
      {(rows) => (
        <ul className="findings" aria-label="Organizations' items">
          {rows.map((row) => (
            <li key={`${keyOf(row)} ${row.outcome} ${row.field ?? ''}`}>
              <div className="grow">
                <ItemLink item={row.outcome === 'renamed' && !row.field ? { ...row, name: row.to ?? row.name } : row} />{' '}
                <Badge tone={row.outcome === 'merged' ? 'ok' : 'warning'}>{row.outcome.replace('_', ' ')}</Badge>
                {row.to !== undefined && (
                  <p className="muted detail">
                    {row.field ?? row.name} becomes {row.to}, with its values
                  </p>
                )}
                {row.parts && <p className="muted detail">Only {row.parts.join(', ')}</p>}
                {row.version !== undefined && <p className="muted detail">Version {row.version} in its history</p>}
              </div>
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}
