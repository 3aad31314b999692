import type { ReactNode } from 'react';
import type { Grant } from '../api/replies';
import { groupBy, words } from '../format';
import { Badge } from '../ui/marks';

type Allowed = Pick<Grant, 'allows' | 'rows'> & { requires?: string[] };

const ALL = 'all records';

const rowsOf = ({ rows }: Pick<Grant, 'rows'>, action: string): string =>
  (rows as Partial<Record<string, string>>)[action] ?? ALL;

/** An action on only some records is marked, in words as well as by its colour. */
export function Actions({ allowed }: { allowed: Allowed }): ReactNode {
  if (allowed.allows.length === 0) return <span className="muted">Nothing by itself</span>;
  return (
    <span className="badges">
      {allowed.allows.map((action) => {
        const isAll = rowsOf(allowed, action) === ALL;
        return (
          <Badge key={action} tone={isAll ? 'ok' : 'info'}>
            {words(action)}
            {isAll ? '' : ' some'}
          </Badge>
        );
      })}
      {allowed.requires?.map((name) => (
        <Badge key={name}>with {name}</Badge>
      ))}
    </span>
  );
}

export function Rows({ rows, lead }: Pick<Grant, 'rows'> & { lead?: string }): ReactNode {
  return groupBy(Object.entries(rows), ([, text]) => text).map((group) => (
    <p key={group[0][0]}>
      {lead && <strong>{lead} </strong>}
      {words(group.map(([action]) => action).join(', '))}: {group[0][1]}
    </p>
  ));
}

export const setLabel = (name: string, organizationId: string | undefined, current?: string): string =>
  organizationId === current || organizationId === undefined ? name : `${name} (${organizationId})`;
