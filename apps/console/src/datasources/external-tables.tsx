import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import type { RemoteTable, Reply } from '../api/replies';
import { counted, words } from '../format';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { useReply } from '../state/use-reply';
import { Refused } from '../ui/findings';
import { forConsole } from '../ui/hints';
import { Card, Table } from '../ui/layout';
import { ItemLink } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Empty, Loaded, Notice } from '../ui/states';
import { ImportDialog } from './import-dialog';

const fullName = ({ schema, name }: RemoteTable): string => (schema ? `${schema}.${name}` : name);

export function ExternalTables({ datasource }: { datasource: string }): ReactNode {
  const isAdmin = useScope().mayNow('change-datasources');
  const path = { datasource };
  const result = useReply(api.get('/datasources/{datasource}/external/tables', { path }), { fixed: true });
  const [importing, setImporting] = useState<string>();
  const [drift, setDrift] = useState<Reply<'validateTables'>>();
  const checking = useAction();
  const check = async (): Promise<void> => {
    setDrift(await send(api.post('/datasources/{datasource}/external/validate', { path })));
    result.reload();
  };
  return (
    <>
      {checking.error && <Refused error={checking.error} />}
      {drift && <Drift report={drift} />}
      <Card
        title="Tables"
        aside={
          isAdmin && (
            <button type="button" className="small" disabled={checking.busy} onClick={() => checking.run(check)}>
              Check for drift
            </button>
          )
        }
      >
        <Loaded result={result}>
          {({ tables, hint }) =>
            tables.length === 0 ? (
              <Empty icon="database" title={hint ? 'Its schemas have no tables' : 'This database has no tables'}>
                {hint && forConsole(hint)}
              </Empty>
            ) : (
              <Paged rows={tables} size={25}>
                {(rows) => (
                  <Table label="Tables" columns={['Table', 'Columns', ...(isAdmin ? ['Action'] : [])]}>
                    {rows.map((table) => (
                      <tr key={fullName(table)}>
                        <td className="mono">{fullName(table)}</td>
                        <td>{table.columnCount}</td>
                        {isAdmin && (
                          <td>
                            <button
                              type="button"
                              className="small"
                              aria-label={`Import ${table.name}`}
                              onClick={() => setImporting(fullName(table))}
                            >
                              Import
                            </button>
                          </td>
                        )}
                      </tr>
                    ))}
                  </Table>
                )}
              </Paged>
            )
          }
        </Loaded>
      </Card>
      {importing !== undefined && (
        <ImportDialog datasource={datasource} table={importing} onClose={() => setImporting(undefined)} />
      )}
    </>
  );
}

function Drift({ report: { ok, results } }: { report: Reply<'validateTables'> }): ReactNode {
  if (ok) return <Notice tone="ok" title={`No drift in ${counted(results.length, 'bound object')}`} />;
  return (
    <Notice tone="warning" title="Objects and tables have drifted apart">
      {results
        .filter((result) => !result.ok)
        .map(({ object, diffs }) => (
          <p key={object}>
            <ItemLink item={{ type: 'object', name: object }} />
            {diffs.map(({ kind, column = '' }) => `${words(kind)} ${column}`.trim()).join(', ')}
          </p>
        ))}
    </Notice>
  );
}
