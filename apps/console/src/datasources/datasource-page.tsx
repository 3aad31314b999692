import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import type { Reply, TestResult } from '../api/replies';
import { groupBy, keyOf, numeral, words } from '../format';
import { DefinedInCode } from '../item/item-notices';
import { hrefTo, hrefToItem, navigate } from '../state/route';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { useReply } from '../state/use-reply';
import { CommandButton } from '../ui/command';
import { Refused } from '../ui/findings';
import { Card, Facts, Page } from '../ui/layout';
import { ItemLink } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Loaded, Notice } from '../ui/states';
import { ExternalTables } from './external-tables';
import { OriginBadges, STATUS_REFRESH, StatusBadge, TestOutcome } from './status';

export function DatasourcePage({ name }: { name: string }): ReactNode {
  const { view, change, mayNow } = useScope();
  const path = { name };
  const result = useReply(api.get('/datasources/{name}', { path, query: view }), STATUS_REFRESH);
  const datasource = result.data?.datasource;
  const [tested, setTested] = useState<TestResult>();
  const testing = useAction();
  const test = async (): Promise<void> => {
    setTested(undefined);
    setTested(await send(api.post('/datasources/{name}/test', { path })));
    result.reload();
  };
  // A test says how things were then. The status says how they are.
  const outcome = tested?.ok === (datasource?.status !== 'error') ? tested : undefined;
  const actions = datasource && mayNow('change-datasources') && (
    <>
      {change === undefined && (
        <button type="button" disabled={testing.busy} onClick={() => testing.run(test)}>
          Test connection
        </button>
      )}
      {datasource.origin === 'runtime' && (
        <>
          <CommandButton
            label="Delete"
            title={`Delete ${name}`}
            explanation="Only the definition goes. The database and its records are left alone."
            verb="Delete"
            done={`Deleted ${name}.`}
            destructive
            editsChange
            call={api.delete('/datasources/{name}', { path, organization: undefined })}
            onDone={() => navigate(hrefTo(['datasources']))}
          />
          <a className="button primary" href={hrefTo(['datasources', name, 'edit'])}>
            Edit
          </a>
        </>
      )}
    </>
  );
  return (
    <Page
      title={datasource?.label ?? name}
      parent={{ label: 'Datasources', href: hrefTo(['datasources']) }}
      badges={
        datasource && (
          <>
            <OriginBadges datasource={datasource} /> <StatusBadge datasource={datasource} />
          </>
        )
      }
      lead={
        <div className="byline">
          <span className="mono">{name}</span>
          <a href={hrefToItem({ type: 'datasource', name }, 'source')}>Source and history</a>
        </div>
      }
      actions={actions}
    >
      {testing.error && <Refused error={testing.error} />}
      {outcome && <TestOutcome result={outcome} />}
      {!outcome && datasource?.status === 'error' && (
        <Notice tone="error" title="The connection is failing">
          {datasource.statusReason}
        </Notice>
      )}
      <Loaded result={result}>{(loaded) => <Details datasource={loaded.datasource} />}</Loaded>
    </Page>
  );
}

function Details({ datasource }: Reply<'getDatasource'>): ReactNode {
  const { at } = useScope();
  const { name, driver, schemaMode, config, hasSecret, origin, definedIn, status } = datasource;
  const settings = Object.entries(config).map(([key, value]): [string, string] => [
    words(key),
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  return (
    <>
      {origin === 'code' && <DefinedInCode file={definedIn} />}
      <div className="with-aside">
        <div className="stack">
          {schemaMode !== 'managed' && at === undefined && status !== 'error' && datasource.active && (
            <ExternalTables datasource={name} />
          )}
          <BoundObjects name={name} />
        </div>
        <Card title="Connection">
          <Facts
            facts={[
              ['Driver', driver],
              ['Mode', words(schemaMode)],
              ...settings,
              ['Secret', hasSecret ? 'Set, and never shown' : 'None'],
            ]}
          />
        </Card>
      </div>
    </>
  );
}

function BoundObjects({ name }: { name: string }): ReactNode {
  const { view } = useScope();
  const path = { type: 'datasource', name };
  const result = useReply(api.get('/meta/{type}/{name}/references', { path, query: view }));
  const objects = groupBy(result.data?.references ?? [], keyOf).map(([first]) => first);
  return (
    <Card title="Bound objects" aside={result.data && <span className="count">{numeral(objects.length)}</span>}>
      <Loaded result={result}>
        {() =>
          objects.length === 0 ? (
            <p className="padded muted">No object names this datasource.</p>
          ) : (
            <Paged rows={objects} size={25}>
              {(rows) => (
                <ul className="entries">
                  {rows.map((object) => (
                    <li key={keyOf(object)} className="entry">
                      <ItemLink item={object} />
                    </li>
                  ))}
                </ul>
              )}
            </Paged>
          )
        }
      </Loaded>
    </Card>
  );
}
