import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Change, ItemRef } from '../api/replies';
import { counted, keyOf, labelOf, numeral, words } from '../format';
import { hrefTo, hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { AccessChanges } from '../ui/access-changes';
import { CommandButton } from '../ui/command';
import { ChangeHead, DifferenceTable } from '../ui/differences';
import { Findings } from '../ui/findings';
import { Card, Page } from '../ui/layout';
import { ItemLink, Time } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Empty, Loaded, Notice } from '../ui/states';
import { ReadOnly } from '../ui/unavailable';
import { ChangeActions } from './change-actions';
import { ChangeStatus } from './changes-page';
import { Conflicts } from './conflicts';
import { Conversation } from './conversation';
import { MovedFigures } from './moved-figures';
import { waitsOnlyForOrganizations } from './obstacles';
import { OutcomeList } from '../ui/merge-choice';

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
      actions={change?.status === 'open' && <ChangeActions change={change} />}
    >
      <Loaded result={result}>
        {(loaded) => (
          <>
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
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Readiness({ change }: { change: Change }): ReactNode {
  const { mergeable, conflicts, findings, missingApprovals, hiddenItems, itemCount, items } = change;
  const { may, me } = useScope();
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const affected = findings.filter(({ rule }) => rule === 'records-affected');
  const others = findings.filter((finding) => !affected.includes(finding));
  const obstacles = [
    itemCount === 0 && 'It has no edits.',
    conflicts.length > 0 && `It has ${counted(conflicts.length, 'conflict')}.`,
    errors > 0 && `It has ${counted(errors, 'error')}.`,
    waitsOnlyForOrganizations(change) &&
      "Only organizations' items are in the way, so it can be merged together with their copies.",
    missingApprovals > 0 && `It needs ${counted(missingApprovals, 'more approval')}.`,
    hiddenItems > 0 && `Your roles do not let you see ${counted(hiddenItems, 'item')} of it.`,
  ];
  return (
    <>
      <Notice tone={mergeable ? 'ok' : 'warning'} title={mergeable ? 'Ready to merge' : 'Not ready to merge'}>
        {obstacles.filter(Boolean).join(' ')}
      </Notice>
      {others.length > 0 && (
        <Card title="Findings">
          <Findings findings={others} />
        </Card>
      )}
      {(!may('read-records') || me.permissionSets) && items.some(({ type }) => type === 'object') && (
        <Notice tone="info" title="Affected records are not counted">
          Your roles do not let you read all records.
        </Notice>
      )}
      {affected.length > 0 && (
        <Card title="Affected records">
          <Findings findings={affected} />
        </Card>
      )}
    </>
  );
}

function ChangedItems({ change }: { change: Change }): ReactNode {
  const { may } = useScope();
  const { name, status, organizationId } = change;
  const all = [...change.packages, ...change.items];
  const isOpen = status === 'open';
  return (
    <Card title="Edits" aside={<span className="count">{numeral(all.length)}</span>}>
      {all.length === 0 && (
        <Empty icon="change" title="No edits">
          {isOpen && 'Go inside the change, and edit items as usual.'}
        </Empty>
      )}
      <Paged rows={all} size={10} inUrl>
        {(rows) =>
          rows.map((item) => (
            <div key={keyOf(item)} className="change">
              <ChangeHead change={item}>
                <span className="grow">
                  <ItemLink item={item} href={hrefToEdited(item, isOpen && item.action !== 'delete' && name)} />
                </span>
                {isOpen && may('draft') && (
                  <CommandButton
                    label="Drop"
                    className="small"
                    title={`Drop ${item.name} from the change`}
                    explanation="Its edits leave the change, and the approvals lapse. You count as an author from then on, and cannot approve it."
                    verb="Drop"
                    done={`Dropped ${item.name}.`}
                    destructive
                    owners={() => [item.organizationId]}
                    call={api.post('/changes/{change}/drop', {
                      path: { change: name },
                      body: { type: item.type, name: item.name, organizationId: item.organizationId },
                      organization: organizationId,
                    })}
                  />
                )}
              </ChangeHead>
              <DifferenceTable difference={item} />
            </div>
          ))
        }
      </Paged>
    </Card>
  );
}

const hrefToEdited = (item: ItemRef, change: string | false): string =>
  item.type === '_package'
    ? hrefTo(['catalog'], { package: item.name, change })
    : hrefToItem(item, undefined, { change });
