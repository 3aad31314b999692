import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { setFilter, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { TextFilter } from '../ui/filters';
import type { Option } from '../state/names';
import { Select } from '../ui/inputs';

/** No token's name has a colon. */
const SOMEONE = ':someone';

interface Member {
  member: string;
  permissionSets?: string[];
  positions?: string[];
  attributes?: Record<string, string>;
}

const listIn = (text = ''): string[] => text.split(',').flatMap((part) => part.trim() || []);

/** The member whose view of the records an admin has chosen, if any. */
export function useViewedMember(): Member | undefined {
  const { may } = useScope();
  const { as, actor = 'someone', sets, positions, attributes } = useRoute().params;
  if (as === undefined || !may('act-as-member')) return undefined;
  if (as !== SOMEONE) return { member: as };
  const pairs = listIn(attributes).map((pair) => pair.split(/\s*=\s*(.*)/, 2) as [string, string]);
  return {
    member: actor,
    permissionSets: listIn(sets),
    positions: listIn(positions),
    attributes: Object.fromEntries(pairs),
  };
}

export function ViewAs(): ReactNode {
  const { may, organization } = useScope();
  const { as = '' } = useRoute().params;
  const tokens = useReply(may('act-as-member') && may('audit-all') && api.get('/tokens')).data?.tokens ?? [];
  if (!may('act-as-member')) return null;
  const members = tokens
    .filter(
      ({ permissionSets, revokedAt, organizationId = organization }) =>
        permissionSets && !revokedAt && organizationId === (organization ?? organizationId),
    )
    .map(({ name }): Option => [name, name]);
  return (
    <div className="filters">
      <Select
        label="View as"
        value={as}
        options={[['', 'Myself'], ...members, [SOMEONE, 'Someone with these sets']]}
        onChange={(chosen) => setFilter({ as: chosen })}
      />
      {as === SOMEONE && (
        <>
          <TextFilter param="sets" label="Permission sets" placeholder="sales, support" />
          <TextFilter param="actor" label="Name" placeholder="someone" />
          <TextFilter param="positions" label="Positions" />
          <TextFilter param="attributes" label="Attributes" placeholder="region=north" />
        </>
      )}
    </div>
  );
}
