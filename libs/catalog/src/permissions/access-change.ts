import { addTo, quote } from '@metaledger/json';
import { type Action, ACTIONS, describeReach, NO_ROWS } from '@metaledger/model';
import type { Difference } from './access-difference';

/** What the holders of one permission set gain and lose. */
export interface AccessChange extends Difference {
  permissionSet: string;
  organizationId?: string;
  object: string;
  /** Set if it is so only for those who also have one of these positions, or this other set. */
  positions?: string[];
  together?: string;
  /** All of it in words. */
  text: string;
}

const listed = (words: readonly string[], type: 'conjunction' | 'disjunction' = 'conjunction'): string =>
  new Intl.ListFormat('en-GB', { type }).format(words);

export function describeAccessChange(change: Omit<AccessChange, 'text'>): string {
  const { permissionSet, organizationId, object, field, gained, lost, rows = [], positions, together } = change;
  const holders = [
    `Holders of ${quote(permissionSet)}`,
    organizationId !== undefined && `in ${quote(organizationId)}`,
    positions && `with the position ${listed(positions.map(quote), 'disjunction')}`,
    together !== undefined && `who also hold ${quote(together)}`,
  ]
    .filter(Boolean)
    .join(' ');
  if (field !== undefined) {
    const can = [
      gained.length > 0 && `can now ${listed(gained)}`,
      lost.length > 0 && `can no longer ${listed(lost, 'disjunction')}`,
    ];
    return `${holders} ${can.filter(Boolean).join(', and ')} the field ${quote(field)} of ${quote(object)}.`;
  }
  // Actions of which the same is true share a sentence.
  const actionsBy = new Map<string, Action[]>();
  for (const action of ACTIONS.filter((one) => gained.includes(one) || lost.includes(one))) {
    const { before, after } = rows.find((row) => row.action === action) ?? {};
    const none = describeReach(NO_ROWS);
    const isLost = after === undefined ? !gained.includes(action) : after === none;
    const was =
      before === undefined || before === none
        ? ''
        : before === after
          ? ', whose fields or formulas have changed'
          : `, where that was ${before}`;
    addTo(actionsBy, isLost ? '' : `${after ?? 'records'}${was}`, action);
  }
  const parts = [...actionsBy].map(([records, actions]) =>
    records === ''
      ? `can no longer ${listed(actions, 'disjunction')} records`
      : `can now ${listed(actions)} ${records}`,
  );
  return `On ${quote(object)}, ${holders.replace('H', 'h')} ${parts.join('. They ')}.`;
}
