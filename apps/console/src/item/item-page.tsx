import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Finding, ItemRef } from '../api/replies';
import { ItemBadges } from '../catalog/item-badges';
import { ItemFigures, useHasFigures } from '../figures/item-figures';
import { authored, labelOf, sameName, shortHash, words } from '../format';
import { RecordsTab } from '../records/records-tab';
import { hrefTo, hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Findings } from '../ui/findings';
import { Card, Page, Tabs } from '../ui/layout';
import { Empty, Loaded } from '../ui/states';
import { DependenciesTab } from './dependencies-tab';
import { FieldsTab } from './fields-tab';
import { HistoryTab } from './history-tab';
import { ItemActions } from './item-actions';
import { DisabledItem, ItemNotices } from './item-notices';
import { OrganizationActions } from './organization-actions';
import { SourceTab } from './source-tab';
import { type ItemState, useItem } from '../state/use-item';

export function ItemPage({ item, tab = '' }: { item: ItemRef; tab?: string }): ReactNode {
  const { view, organization, may } = useScope();
  const result = useItem(item);
  const diagnostics = useReply(api.get('/meta/diagnostics', { query: { type: item.type, ...view } }));
  const state = result.data;
  const shown = state?.active ?? state?.draft;
  // An organization's shadowed object has findings too, though the environment's is shown.
  const findings = (diagnostics.data?.entries ?? [])
    .filter((entry) => sameName(entry, item) && [shown?.organizationId, organization].includes(entry.organizationId))
    .flatMap((entry) => entry.findings);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const hasRecords = item.type === 'object' && state?.active !== undefined && may('read-records');
  const hasFigures = useHasFigures(item.type);
  const tabs = [
    ...(hasFigures ? ['figures'] : []),
    'fields',
    ...(hasRecords ? ['records'] : []),
    'source',
    'dependencies',
    ...(may('history') ? ['history'] : []),
  ];
  const current = tabs.includes(tab) ? tab : hasFigures ? 'figures' : 'fields';
  return (
    <Page
      title={labelOf(shown?.item.label) ?? item.name}
      parent={{ label: 'Catalog', href: hrefTo(['catalog']) }}
      badges={
        state &&
        shown && (
          <ItemBadges
            origin={shown.origin}
            served={state.active !== undefined}
            draft={state.draft !== undefined}
            shadowed={findings.some(({ rule }) => rule === 'stored-shadowed')}
            errors={errors}
            warnings={findings.length - errors}
          />
        )
      }
      lead={
        <div className="byline">
          <span>
            {words(item.type)} <span className="mono">{item.name}</span>
          </span>
          {shown?.packageId && <a href={hrefTo(['catalog'], { package: shown.packageId })}>{shown.packageId}</a>}
          {shown && <span>{shown.organizationId ? `Organization ${shown.organizationId}` : 'Environment'}</span>}
          {shown && (
            <span className="mono" title={shown.version}>
              {shortHash(shown.version)}
            </span>
          )}
        </div>
      }
      actions={
        state && (
          <>
            <OrganizationActions state={state} findings={findings} />
            <ItemActions state={state} />
          </>
        )
      }
    >
      <Loaded result={result}>
        {(loaded) => (
          <>
            <ItemNotices state={loaded} />
            <Findings findings={findings} about={loaded.ref} />
            <Tabs
              label="Views of the item"
              tabs={tabs.map((id) => ({ label: words(id), href: hrefToItem(item, id), current: id === current }))}
            />
            <TabContent tab={current} state={loaded} findings={findings} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function TabContent({ tab, state, findings }: { tab: string; state: ItemState; findings: Finding[] }): ReactNode {
  const shown = state.active ?? state.draft;
  if (tab === 'history') return <HistoryTab state={state} />;
  if (tab === 'dependencies') return <DependenciesTab state={state} />;
  if (state.isErased)
    return (
      <Card>
        <Empty title="Erased">{state.absence}</Empty>
      </Card>
    );
  if (state.isDisabled && !shown) return <DisabledItem />;
  if (!shown) {
    return (
      <Card>
        <Empty title="Not in the catalog">
          {state.absence}{' '}
          {state.renamedTo === undefined ? (
            'If it was ever stored, its history remains.'
          ) : (
            <a href={hrefToItem({ ...state.ref, name: state.renamedTo })}>Open {state.renamedTo}</a>
          )}
        </Empty>
      </Card>
    );
  }
  if (tab === 'figures')
    return (
      <ItemFigures type={state.ref.type} name={state.active?.name} body={state.active?.item ?? authored(shown.item)} />
    );
  if (tab === 'records') return <RecordsTab object={shown} />;
  return tab === 'source' ? <SourceTab state={state} findings={findings} /> : <FieldsTab item={shown} />;
}
