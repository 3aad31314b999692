import { type ReactNode, useMemo, useState } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import { inChange } from '../api/outcomes';
import type { Driver, Item, TestResult } from '../api/replies';
import { useKept } from '../state/unsaved';
import { authored } from '../format';
import { DefinedInCode } from '../item/item-notices';
import { hrefTo, navigateAfter } from '../state/route';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { useReply } from '../state/use-reply';
import { Refused } from '../ui/findings';
import type { Option } from '../state/names';
import { Checkbox, Form, Input, Select } from '../ui/inputs';
import { Card, Page } from '../ui/layout';
import { OverrideChoice } from '../ui/override-choice';
import { OwnerNotice } from '../ui/owner-notice';
import { Loaded, Notice } from '../ui/states';
import { announce } from '../ui/toast';
import { ReadOnly } from '../ui/unavailable';
import { SchemaFields } from './schema-fields';
import { carriedOver, definitionFor, hasSecret, patchFor, type Settings, settingsOf } from './settings';
import { TestOutcome } from './status';

const MODES: Option[] = [
  ['managed', 'Managed: tables follow the objects'],
  ['external', 'External: someone else owns the tables'],
  ['validate-only', 'Validate only'],
];

export function DatasourceFormPage({ name }: { name?: string }): ReactNode {
  const { view, mayNow } = useScope();
  const allowed = mayNow('change-datasources');
  // Datasources belong to no organization, so choosing another one must not empty the form.
  const drivers = useReply(allowed && api.get('/datasources/drivers', { organization: undefined }), { fixed: true });
  const options = { path: { type: 'datasource', name: name ?? '' }, query: view, organization: undefined };
  const stored = useReply(allowed && name !== undefined && api.get('/meta/{type}/{name}', options));
  const title = name === undefined ? 'New datasource' : `Edit ${name}`;
  if (!allowed) return <ReadOnly title={title} />;
  return (
    <Page
      title={title}
      parent={{ label: name ?? 'Datasources', href: hrefTo(['datasources', ...(name ? [name] : [])]) }}
    >
      <Loaded result={drivers}>
        {(loaded) =>
          name === undefined ? (
            <DatasourceForm drivers={loaded.drivers} />
          ) : (
            <Loaded result={stored}>
              {(item) =>
                item.editable ? (
                  <DatasourceForm drivers={loaded.drivers} newest={item} />
                ) : (
                  <DefinedInCode file={item.definedIn} />
                )
              }
            </Loaded>
          )
        }
      </Loaded>
    </Page>
  );
}

function DatasourceForm({ drivers, newest }: { drivers: Driver[]; newest?: Item }): ReactNode {
  const { change: into } = useScope();
  // The version that the form was filled from is kept too, so that a save conflicts with whatever has changed since.
  const [typed, setTyped] = useKept<{ settings: Settings; stored?: Item } | undefined>(
    `datasource ${into ?? ''}/${newest?.name ?? ''}`,
    undefined,
  );
  const stored = typed ? typed.stored : newest;
  const body = authored(stored?.item ?? {});
  const untouched = useMemo(() => settingsOf(authored(stored?.item ?? {})), [stored]);
  const settings = typed?.settings ?? untouched;
  const isOvertaken = stored?.version !== newest?.version;
  const [message, setMessage] = useState('');
  const [override, setOverride] = useState(false);
  const [tested, setTested] = useState<{ settings: Settings; result: TestResult }>();
  const action = useAction();
  const { name, driver, config } = settings;
  const change = (changes: Partial<Settings>): void => setTyped({ settings: { ...settings, ...changes }, stored });
  const carryOver = (): void => {
    setTyped({ settings: carriedOver(settings, untouched, settingsOf(authored(newest?.item ?? {}))), stored: newest });
    action.reset();
  };
  const test = async (): Promise<void> => {
    setTested(undefined);
    const { result } = await send(api.post('/datasources/test', { body: definitionFor(settings, body) }));
    setTested({ settings, result });
  };
  const save = async (): Promise<void> => {
    const patch = { query: { message, change: into, override }, body: JSON.stringify(patchFor(settings, body)) };
    if (stored) await send(api.patch('/datasources/{name}', { ...patch, path: { name }, replaces: stored.version }));
    else await send(api.post('/datasources', patch));
    setTyped(undefined);
    announce(inChange(`Saved ${name}.`, into), [undefined], into === undefined);
  };
  return (
    <Form
      className="stack narrow"
      onSubmit={() => action.run(() => navigateAfter(save, hrefTo(['datasources', name])))}
    >
      {isOvertaken && !action.busy && (
        <Notice
          tone="warning"
          title="Someone else has changed this datasource"
          actions={
            <button type="button" onClick={carryOver}>
              Add my changes to theirs
            </button>
          }
        >
          What you typed is untouched.
        </Notice>
      )}
      <Card title="Datasource">
        <div className="padded form-grid">
          <Input
            label="Name"
            hint="Lower snake case."
            required
            pattern="[a-z_][a-z0-9_]*"
            readOnly={stored !== undefined}
            value={name}
            onChange={(text) => change({ name: text })}
          />
          <Input label="Label" value={settings.label} onChange={(label) => change({ label })} />
          <Select
            label="Driver"
            value={driver}
            options={drivers.map(({ id, label }) => [id, label])}
            onChange={(id) => change({ driver: id, config: {} })}
          />
          <Select
            label="Mode"
            value={settings.schemaMode}
            options={MODES}
            onChange={(schemaMode) => change({ schemaMode })}
          />
          {settings.schemaMode !== 'managed' && driver === 'postgres' && (
            <Input
              label="Schemas"
              hint="Where its tables are, joined by commas. By default it is the connection's."
              value={settings.schemas}
              onChange={(schemas) => change({ schemas })}
            />
          )}
          <Checkbox label="Active" checked={settings.active} onChange={(active) => change({ active })} />
          {settings.schemaMode !== 'managed' && (
            <Checkbox
              label="Allow writes to its tables"
              checked={settings.allowWrites}
              onChange={(allowWrites) => change({ allowWrites })}
            />
          )}
        </div>
      </Card>
      <Card title="Connection">
        <div className="padded form-grid">
          <SchemaFields
            schema={drivers.find(({ id }) => id === driver)?.configSchema ?? {}}
            value={config}
            onChange={(changed) => change({ config: changed })}
          />
          <Input
            label="Secret"
            type="password"
            autoComplete="new-password"
            hint={
              hasSecret(body)
                ? 'One is set. Leave this empty to keep it.'
                : 'A password, if one is needed. It is sealed outside the log.'
            }
            disabled={settings.removeSecret}
            value={settings.secret}
            onChange={(secret) => change({ secret })}
          />
          {hasSecret(body) && (
            <Checkbox
              label="Remove the secret"
              checked={settings.removeSecret}
              onChange={(removeSecret) => change({ removeSecret })}
            />
          )}
        </div>
      </Card>
      <OwnerNotice owners={[undefined]} goesLive={into === undefined} />
      {into === undefined && <OverrideChoice checked={override} onChange={setOverride} />}
      <Input label="Message" placeholder="Why this change?" value={message} onChange={setMessage} />
      {action.error ? (
        <Refused error={action.error} about={{ type: 'datasource', name }} />
      ) : (
        tested?.settings === settings && <TestOutcome result={tested.result} />
      )}
      <div className="row">
        {typed && (
          <button type="button" onClick={() => setTyped(undefined)}>
            Undo all changes
          </button>
        )}
        <button type="button" disabled={action.busy} onClick={() => action.run(test)}>
          Test connection
        </button>
        <button className="primary" disabled={action.busy}>
          {stored ? 'Save' : 'Create'}
        </button>
      </div>
    </Form>
  );
}
