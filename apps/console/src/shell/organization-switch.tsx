import type { ReactNode } from 'react';
import type { Search } from '../api/replies';
import { setFilter } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { type Option, Select } from '../ui/inputs';
import { Badge } from '../ui/marks';

export function OrganizationSwitch(): ReactNode {
  const { me, organization = '' } = useScope();
  // Only the environment's search names every organization. It is costly, so it is repeated on focus, not at each commit.
  const { data, reload } = useReply<Search>(
    me.organizationId === undefined && { path: '/meta/_search', query: { limit: 1 }, organization: undefined },
    { fixed: true },
  );
  if (me.organizationId !== undefined) {
    return (
      <p className="muted">
        Organization <Badge>{me.organizationId}</Badge>
      </p>
    );
  }
  const options = (data?.organizations ?? []).map((id): Option => [id, id]);
  return (
    <div onFocus={reload}>
      <Select
        label="Organization"
        value={organization}
        options={[['', 'Whole environment'], ...options]}
        onChange={(org) => setFilter({ org })}
      />
    </div>
  );
}
