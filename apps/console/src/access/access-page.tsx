import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Grant, Reply } from '../api/replies';
import { counted, groupBy } from '../format';
import { hrefTo, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { TextFilter } from '../ui/filters';
import { Card, Page, Table } from '../ui/layout';
import { Paged } from '../ui/paging';
import { Empty, Loaded, Notice } from '../ui/states';
import { Actions, setLabel } from './allowed';

const MOST_COLUMNS = 30;

export function AccessPage(): ReactNode {
  const { view } = useScope();
  const result = useReply(api.get('/access/grants', { query: view }), { smooth: true });
  return (
    <Page
      title="Access"
      lead="What each permission set lets its holders do with records. Choose an object to see which records and fields."
    >
      <div className="filters" role="search">
        <TextFilter param="object" label="Object" />
        <TextFilter param="set" label="Permission set" />
      </div>
      <Loaded result={result}>{(grants) => <Matrix {...grants} />}</Loaded>
    </Page>
  );
}

function Matrix({ permissionSets, grants }: Reply<'getGrants'>): ReactNode {
  const { organization } = useScope();
  const { object: sought = '', set: soughtSet = '' } = useRoute().params;
  const has = (name: string, part: string): boolean => name.includes(part.trim().toLowerCase());
  const matching = permissionSets
    .map(({ name, organizationId }) => setLabel(name, organizationId, organization))
    .filter((label) => has(label, soughtSet));
  const sets = matching.slice(0, MOST_COLUMNS);
  const labelOf = (grant: Grant): string => setLabel(grant.permissionSet, grant.organizationId, organization);
  const shown = grants.filter((grant) => has(grant.object, sought) && sets.includes(labelOf(grant)));
  const objects = groupBy(shown, ({ object }) => object).sort(([left], [right]) =>
    left.object.localeCompare(right.object),
  );
  if (objects.length === 0)
    return (
      <Card>
        <Empty icon="lock" title={permissionSets.length === 0 ? 'No permission sets' : 'No grant matches'}>
          {permissionSets.length === 0 && 'Only admins and services can use records.'}
        </Empty>
      </Card>
    );
  return (
    <>
      {matching.length > sets.length && (
        <Notice tone="info" title={`These are the first ${sets.length} of ${counted(matching.length, 'set')}`}>
          Filter by a set's name to see the others.
        </Notice>
      )}
      <Card>
        <Paged rows={objects} size={50} inUrl>
          {(rows) => (
            <Table label="Permission sets by objects" columns={['Object', ...sets]}>
              {rows.map((row) => (
                <tr key={row[0].object}>
                  <td className="nowrap">
                    <a className="mono" href={hrefTo(['access', row[0].object])}>
                      {row[0].object}
                    </a>
                  </td>
                  {sets.map((label) => (
                    <Cell key={label} grant={row.find((grant) => labelOf(grant) === label)} />
                  ))}
                </tr>
              ))}
            </Table>
          )}
        </Paged>
      </Card>
    </>
  );
}

function Cell({ grant }: { grant?: Grant }): ReactNode {
  if (!grant) return <td className="muted">None</td>;
  const { hiddenFields, readOnlyFields, positions } = grant;
  const limits = [
    hiddenFields.length > 0 && counted(hiddenFields.length, 'hidden field'),
    readOnlyFields.length > 0 && counted(readOnlyFields.length, 'read-only field'),
    positions.length > 0 && `other records for ${counted(positions.length, 'position')}`,
  ].filter(Boolean);
  return (
    <td>
      <Actions allowed={grant} />
      {limits.length > 0 && <p className="muted detail">{limits.join(', ')}</p>}
    </td>
  );
}
