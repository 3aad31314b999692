import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Grant } from '../api/replies';
import { isJson, words } from '../format';
import { hrefTo, hrefToItem, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { SelectFilter } from '../ui/filters';
import type { Option } from '../state/names';
import { Card, Page, Table } from '../ui/layout';
import { Paged } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';
import { Actions, Rows, setLabel } from './allowed';

export function ObjectAccessPage({ object }: { object: string }): ReactNode {
  const { view, may, mayNow, change } = useScope();
  const { field } = useRoute().params;
  const item = { type: 'object', name: object };
  const fields = useReply(api.get('/meta/{type}/{name}', { path: item, query: view })).data?.item.fields;
  const result = useReply(api.get('/access/grants', { query: { object, field, ...view } }), { smooth: true });
  return (
    <Page
      title={`Access to ${object}`}
      parent={{ label: 'Access', href: hrefTo(['access']) }}
      actions={
        mayNow('act-as-member') &&
        change === undefined && <a href={hrefToItem(item, 'records')}>View its records as a member</a>
      }
    >
      <div className="filters" role="search">
        <SelectFilter
          param="field"
          label="Field"
          options={Object.keys(isJson(fields) ? fields : {}).map((name): Option => [name, name])}
        />
      </div>
      <Card title="Permission sets">
        <Loaded result={result}>{({ grants }) => <Grants grants={grants} />}</Loaded>
      </Card>
      {may('audit') && change === undefined && <Holders object={object} field={field} />}
    </Page>
  );
}

function Grants({ grants }: { grants: Grant[] }): ReactNode {
  const { organization } = useScope();
  if (grants.length === 0) return <Empty icon="lock" title="No set opens this" />;
  return (
    <Paged rows={grants} size={25}>
      {(rows) => (
        <Table label="Permission sets" columns={['Set', 'Allows', 'Records', 'Hidden fields', 'Read-only fields']}>
          {rows.map((grant) => {
            const label = setLabel(grant.permissionSet, grant.organizationId, organization);
            return (
              <tr key={label}>
                <td className="nowrap">
                  <a
                    className="mono"
                    href={hrefToItem({
                      type: 'permission',
                      name: grant.permissionSet,
                      organizationId: grant.organizationId,
                    })}
                  >
                    {label}
                  </a>
                </td>
                <td>
                  <Actions allowed={grant} />
                </td>
                <td className="long-text">
                  <Rows rows={grant.rows} />
                  {grant.positions.map(({ position, rows: theirs }) => (
                    <Rows key={position} rows={theirs} lead={`As ${position}:`} />
                  ))}
                </td>
                <td>{grant.hiddenFields.join(', ')}</td>
                <td>{grant.readOnlyFields.join(', ')}</td>
              </tr>
            );
          })}
        </Table>
      )}
    </Paged>
  );
}

function Holders({ object, field }: { object: string; field?: string }): ReactNode {
  const { at, organization } = useScope();
  const result = useReply(api.get('/access', { query: { object, field, at } }), { smooth: true });
  return (
    <Card title="Holders">
      <Loaded result={result}>
        {({ holders, notes }) => (
          <>
            <Paged rows={holders} size={25}>
              {(rows) => (
                <Table label="Holders" columns={['Actor', 'Through', 'Allows', 'Records']}>
                  {rows.map((holder) => (
                    <tr key={`${holder.tokenId} ${holder.organizationId ?? ''}`}>
                      <td>{setLabel(holder.actor, holder.organizationId, organization)}</td>
                      <td>{holder.permissionSets?.join(', ') ?? words(holder.kind)}</td>
                      <td>
                        <Actions allowed={holder} />
                      </td>
                      <td className="long-text">
                        <Rows rows={holder.rows} />
                      </td>
                    </tr>
                  ))}
                </Table>
              )}
            </Paged>
            <p className="padded muted">{notes.join(' ')}</p>
          </>
        )}
      </Loaded>
    </Card>
  );
}
