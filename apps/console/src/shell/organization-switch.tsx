import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { NameOrganization } from '../organizations/name-organization';
import { setFilter } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import type { Option } from '../state/names';
import { Select } from '../ui/inputs';
import { Badge } from '../ui/marks';

export function OrganizationSwitch(): ReactNode {
  const { me, organization = '' } = useScope();
  // Only a search of the whole environment lists every organization. It is slow, so it is repeated only on focus.
  const search = api.get('/meta/_search', { query: { limit: 1 }, organization: undefined });
  const { data, reload } = useReply(me.organizationId === undefined && search, { fixed: true });
  if (me.organizationId !== undefined) {
    return (
      <p className="muted">
        Organization <Badge>{me.organizationId}</Badge>
      </p>
    );
  }
  const options = (data?.organizations ?? []).map((id): Option => [id, id]);
  const choose = (org: string): void => setFilter({ org, change: undefined });
  return (
    <>
      <div onFocus={reload}>
        <Select
          label="Organization"
          value={organization}
          options={[['', 'Whole environment'], ...options]}
          onChange={choose}
        />
      </div>
      <NameOrganization onNamed={choose} />
    </>
  );
}
