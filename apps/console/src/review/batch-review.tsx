import type { ReactNode } from 'react';
import { api, withQuery } from '@metaledger/client';
import { counted, keyOf } from '../format';
import { usePackages } from '../state/lookups';
import { hrefTo } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { CommandButton } from '../ui/command';
import { Verdict } from '../ui/findings';
import { Card, Page } from '../ui/layout';
import { Paged } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';
import { DraftCard } from './draft-card';

/** The drafts of one package in one organization. Without a package, each is judged and published alone. */
export function BatchReview({ packageId }: { packageId?: string }): ReactNode {
  const { organization, may } = useScope();
  const result = useReply(api.get('/meta/_drafts', { query: { packageId } }));
  const drafts = (result.data?.drafts ?? []).filter(
    (draft) => (draft.packageId ?? undefined) === packageId && (draft.organizationId ?? undefined) === organization,
  );
  const name = usePackages().find(({ manifest }) => manifest.id === packageId)?.manifest.name ?? packageId;
  const isBatch = packageId !== undefined && drafts.length > 0;
  const batch = { path: { packageId: packageId ?? '' }, organization };
  const publish = api.post('/packages/{packageId}/publish-drafts', batch);
  const discard = api.post('/packages/{packageId}/discard-drafts', batch);
  // Both commands take only the drafts that this view has shown.
  const shown = useReply(isBatch && withQuery(discard, { dryRun: true })).data;
  const verdict = useReply(isBatch && withQuery(publish, { dryRun: true }));
  const findings = verdict.error?.findings ?? [];
  const all = counted(drafts.length, 'draft');

  const disabled = shown?.discardedCount !== drafts.length;
  const actions = isBatch && (
    <>
      <CommandButton
        label="Discard all"
        title={`Discard ${all}`}
        explanation="What is served stays as it is. The drafts' text remains in each item's history."
        verb="Discard"
        done={`Discarded ${all}.`}
        servesNothing
        destructive
        disabled={disabled}
        call={withQuery(discard, { expect: shown?.plan })}
      />
      {may('publish') && (
        <CommandButton
          label={`Publish ${all}`}
          className="primary"
          title={`Publish ${all}`}
          explanation="They are judged as one change, and go live in one commit or not at all."
          verb="Publish"
          canMerge
          done={`Published ${all}.`}
          disabled={disabled}
          call={withQuery(publish, { expect: shown?.plan })}
        />
      )}
    </>
  );
  return (
    <Page
      title={name ?? 'Drafts in no package'}
      parent={{ label: 'Review', href: hrefTo(['review']) }}
      lead={
        result.data &&
        `${all} of ${organization ?? 'the environment'}${may('publish') ? '' : '. Publishing needs the publisher role.'}`
      }
      actions={actions}
    >
      {isBatch && <Verdict result={verdict} />}
      <Loaded result={result}>
        {() =>
          drafts.length === 0 ? (
            <Card>
              <Empty icon="ok" title="No drafts are waiting here" />
            </Card>
          ) : (
            <Paged rows={drafts} size={10} inUrl>
              {(rows) =>
                rows.map((draft) => (
                  <DraftCard
                    key={keyOf(draft)}
                    draft={draft}
                    blamed={findings.some(({ item }) => keyOf(item) === keyOf(draft))}
                  />
                ))
              }
            </Paged>
          )
        }
      </Loaded>
    </Page>
  );
}
