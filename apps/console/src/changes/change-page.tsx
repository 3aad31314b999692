import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Change, ItemRef } from '../api/replies';
import { keyOf, labelOf, words } from '../format';
import { hrefTo, hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { AccessChanges } from '../ui/access-changes';
import { Card, Page } from '../ui/layout';
import { ItemHrefs, Time } from '../ui/marks';
import { OutcomeList } from '../ui/merge-choice';
import { Loaded } from '../ui/states';
import { ReadOnly } from '../ui/unavailable';
import { ChangeActions } from './change-actions';
import { ChangedItems } from './changed-items';
import { ChangeStatus } from './changes-page';
import { Conflicts } from './conflicts';
import { Conversation } from './conversation';
import { MovedFigures } from './moved-figures';
import { Readiness } from './readiness';

export function ChangePage({ name }: { name: string }): ReactNode {
  const { at, may } = useScope();
  const result = useReply(api.get('/changes/{change}', { path: { change: name } }));
  const change = result.data;
  if (at !== undefined) return <ReadOnly title={name} />;
  return (
    <Page
      title={labelOf(change?.title) ?? name}
      parent={{ label: 'Changes', href: hrefTo(['changes']) }}
      badges={change && <ChangeStatus status={change.status} />}
      lead={
        change && (
          <div className="byline">
            <span className="mono">{name}</span>
            <span>{change.organizationId ? `Organization ${change.organizationId}` : 'Environment'}</span>
            <span>
              Opened by {change.openedBy}, <Time iso={change.openedAt} />
            </span>
            {change.authors.length > 0 && <span>Edited by {change.authors.join(', ')}</span>}
            {change.endedBy && (
              <span>
                {words(change.status)} by {change.endedBy}
              </span>
            )}
            {change.endedAtSeq && may('audit') && (
              <a href={hrefTo(['timeline', change.endedAtSeq])}>commit {change.endedAtSeq}</a>
            )}
          </div>
        )
      }
      actions={change && <ChangeActions change={change} />}
    >
      <Loaded result={result}>
        {(loaded) => (
          <ItemHrefs value={(item) => hrefWithin(loaded, item)}>
            {loaded.description && <p className="prose">{loaded.description}</p>}
            {loaded.status === 'open' && <Readiness change={loaded} />}
            <Conflicts change={loaded} />
            {loaded.access && loaded.access.length > 0 && (
              <Card
                title="Access to records"
                aside={
                  loaded.status === 'open' && (
                    <a href={hrefTo(['access'], { change: name })}>See the matrix after the merge</a>
                  )
                }
              >
                <AccessChanges {...loaded} />
              </Card>
            )}
            {loaded.status === 'open' && <MovedFigures change={loaded} />}
            {loaded.organizations && (
              <Card title="What it did to organizations">
                <div className="padded stack">
                  <OutcomeList outcomes={loaded.organizations} />
                </div>
              </Card>
            )}
            <div className="with-aside">
              <ChangedItems change={loaded} />
              <Conversation change={loaded} />
            </div>
          </ItemHrefs>
        )}
      </Loaded>
    </Page>
  );
}

/** An item is seen inside the change while that is open. One that the change deletes, or a tenant's, is seen outside it. */
function hrefWithin({ name, status, organizationId, items }: Change, item: ItemRef): string | undefined {
  const { action } = items.find((one) => keyOf(one) === keyOf(item)) ?? {};
  const isInReach = (item.organizationId ?? organizationId) === organizationId;
  const change = status === 'open' && isInReach && action !== 'delete' && name;
  if (item.type === '_package') return hrefTo(['catalog'], { package: item.name, change });
  const isUnborn = (action === 'create' || action === 'rename') && !change && status !== 'merged';
  return isUnborn
    ? undefined
    : hrefToItem(item, status === 'merged' && action === 'delete' ? 'history' : undefined, { change });
}
