import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Draft } from '../api/replies';
import { groupBy, numeral } from '../format';
import { usePackages } from '../state/lookups';
import { hrefTo } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Card, Page, Table } from '../ui/layout';
import { Badge, Time } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';
import { ReadOnly } from '../ui/unavailable';
import { BatchReview } from './batch-review';

/** Stands in the URL for the drafts that are in no package. No package's id has parentheses. */
const NO_PACKAGE = '(none)';

const batchOf = ({ organizationId, packageId }: Draft): string => `${organizationId ?? ''}/${packageId ?? ''}`;

export function ReviewPage({ batch }: { batch?: string }): ReactNode {
  const { at } = useScope();
  if (at !== undefined) return <ReadOnly title="Review" />;
  return batch === undefined ? <Batches /> : <BatchReview packageId={batch === NO_PACKAGE ? undefined : batch} />;
}

function Batches(): ReactNode {
  const { organization } = useScope();
  // The environment's items can be edited while an organization is selected, so their drafts are listed too.
  const result = useReply(api.get('/meta/_drafts', { organization: undefined }));
  const drafts = (result.data?.drafts ?? []).filter(
    ({ organizationId }) => organization === undefined || (organizationId ?? organization) === organization,
  );
  const names = new Map(usePackages().map(({ manifest }) => [manifest.id, manifest.name]));
  return (
    <Page title="Review" lead="Drafts that wait to be published. A package's drafts go live together, as one commit.">
      <Card>
        <Loaded result={result}>
          {() =>
            drafts.length === 0 ? (
              <Empty icon="ok" title="No drafts are waiting">
                Save an item as a draft, and it appears here.
              </Empty>
            ) : (
              <Paged rows={groupBy(drafts, batchOf)} size={50} inUrl>
                {(batches) => (
                  <Table label="Packages with drafts" columns={['Package', 'Drafts', 'Authors', 'Last change']}>
                    {batches.map((batch) => (
                      <BatchRow key={batchOf(batch[0])} batch={batch} name={names.get(batch[0].packageId ?? '')} />
                    ))}
                  </Table>
                )}
              </Paged>
            )
          }
        </Loaded>
      </Card>
    </Page>
  );
}

function BatchRow({ batch, name }: { batch: [Draft, ...Draft[]]; name?: string }): ReactNode {
  const [{ packageId, organizationId }] = batch;
  const newest = batch.reduce((latest, { updatedAt }) => (updatedAt > latest ? updatedAt : latest), '');
  return (
    <tr>
      <td>
        <a href={hrefTo(['review', packageId ?? NO_PACKAGE], { org: organizationId })}>
          {name ?? packageId ?? 'Drafts in no package'}
        </a>{' '}
        <Badge>{organizationId ?? 'environment'}</Badge>
        <p className="mono muted">{packageId}</p>
      </td>
      <td>{numeral(batch.length)}</td>
      <td>{[...new Set(batch.map(({ updatedBy }) => updatedBy))].join(', ')}</td>
      <td className="muted">
        <Time iso={newest} />
      </td>
    </tr>
  );
}
