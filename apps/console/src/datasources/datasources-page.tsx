import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { numeral, words } from '../format';
import { hrefTo } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Icon } from '../ui/icon';
import { Card, Page, Table } from '../ui/layout';
import { Paged } from '../ui/paging';
import { Loaded } from '../ui/states';
import { OriginBadges, STATUS_REFRESH, StatusBadge } from './status';

export function DatasourcesPage(): ReactNode {
  const { view, mayNow } = useScope();
  const result = useReply(api.get('/datasources', { query: view }), STATUS_REFRESH);
  return (
    <Page
      title="Datasources"
      lead="The databases that hold the objects' records."
      actions={
        mayNow('change-datasources') && (
          <a className="button primary" href={hrefTo(['datasources', 'new-datasource'])}>
            <Icon name="plus" /> New datasource
          </a>
        )
      }
    >
      <Card>
        <Loaded result={result}>
          {({ datasources }) => (
            <Paged rows={datasources} size={50} inUrl>
              {(rows) => (
                <Table
                  label="Datasources"
                  columns={['Datasource', 'Driver', 'Origin', 'Mode', 'Status', 'Bound objects']}
                >
                  {rows.map((datasource) => (
                    <tr key={datasource.name}>
                      <td>
                        <a className="mono" href={hrefTo(['datasources', datasource.name])}>
                          {datasource.name}
                        </a>
                        <p className="muted detail">{datasource.label}</p>
                      </td>
                      <td>{datasource.driver}</td>
                      <td>
                        <OriginBadges datasource={datasource} />
                      </td>
                      <td>{words(datasource.schemaMode)}</td>
                      <td>
                        <StatusBadge datasource={datasource} />
                        <p className="muted detail">{datasource.statusReason}</p>
                      </td>
                      <td>{numeral(datasource.boundObjects)}</td>
                    </tr>
                  ))}
                </Table>
              )}
            </Paged>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
