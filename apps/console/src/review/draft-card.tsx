import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Draft } from '../api/replies';
import { SideBySide } from '../code/lazy';
import { authored, sameName, sourceOf } from '../format';
import { DiscardDraft, PublishDraft } from '../item/item-actions';
import { RefreshDraft } from '../item/refresh-draft';
import { hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Verdict, waitsForDrafts, WaitsForDrafts } from '../ui/findings';
import { Card } from '../ui/layout';
import { Badge, ItemLink, Time } from '../ui/marks';
import { Loaded } from '../ui/states';
import { InWords } from './in-words';

export function DraftCard({ draft, blamed }: { draft: Draft; blamed: boolean }): ReactNode {
  const { may } = useScope();
  const isAlone = draft.packageId === null;
  const proposed = useReply(api.get('/meta/{type}/{name}', { path: draft, query: { state: 'draft' } }));
  const served = useReply(api.get('/meta/{type}/{name}', { path: draft }));
  const verdict = useReply(
    isAlone && api.post('/meta/{type}/{name}/publish', { path: draft, query: { dryRun: true } }),
  );
  const asDraft = useReply(
    verdict.error?.code === 'INVALID_METADATA' &&
      proposed.data &&
      api.put('/meta/{type}/{name}', { path: draft, query: { mode: 'draft', dryRun: true }, body: proposed.data.item }),
  );
  // A plan of the draft alone gives the difference, with its renames, whatever the gate makes of it.
  const bundle = proposed.data && { [draft.type]: [authored(proposed.data.item)] };
  const change = useReply(bundle && api.post('/plan', { body: bundle })).data?.changes.find((one) =>
    sameName(one, draft),
  );
  const isNew = served.error?.isNotFound === true;
  const shown = draft.type !== 'datasource' || may('change-datasources') ? proposed.data : undefined;
  return (
    <Card
      title={
        <>
          <ItemLink item={draft} /> {isNew && <Badge tone="ok">new</Badge>}{' '}
          {blamed && <Badge tone="error">refused</Badge>}
        </>
      }
      aside={
        <>
          <span className="muted detail">
            {draft.updatedBy}, <Time iso={draft.updatedAt} />
          </span>
          {shown && (
            <>
              <a className="button small" href={hrefToItem(draft, 'edit')}>
                Edit
              </a>
              <DiscardDraft item={draft} draft={shown} className="small" />
              <RefreshDraft item={draft} draft={shown} className="small" />
              {isAlone && may('publish') && <PublishDraft item={draft} draft={shown} className="small primary" />}
            </>
          )}
        </>
      }
    >
      {isAlone && (
        <div className="padded stack">
          {waitsForDrafts(asDraft) ? <WaitsForDrafts /> : <Verdict result={verdict} about={draft} />}
        </div>
      )}
      <Loaded result={proposed}>
        {({ item }) => {
          const sides = isNew ? (
            <SideBySide labels={['Nothing is served', 'Draft']} left="" right={sourceOf(item)} />
          ) : (
            <Loaded result={served}>
              {(active) => (
                <SideBySide labels={['Served', 'Draft']} left={sourceOf(active.item)} right={sourceOf(item)} />
              )}
            </Loaded>
          );
          return change ? (
            <InWords change={change} body={item}>
              {sides}
            </InWords>
          ) : (
            sides
          );
        }}
      </Loaded>
    </Card>
  );
}
