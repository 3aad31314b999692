import type { ReactNode } from 'react';
import { useCommitAt } from '../state/lookups';
import { hrefTo } from '../state/route';
import { useScope } from '../state/scope';
import { Card, Facts, Page } from '../ui/layout';
import { Time } from '../ui/marks';
import { Empty, Loaded } from '../ui/states';
import { CommitBadges } from './commit-badges';
import { CommitChanges } from './commit-changes';
import { isRevertible, deedOf } from './commit-words';
import { ProofButton } from './proof-button';
import { RevertButton } from './revert-button';

export function CommitPage({ seq }: { seq: number }): ReactNode {
  const { may, mayNow, change, organization } = useScope();
  const result = useCommitAt(String(seq));
  const commit = result.commit?.seq === seq ? result.commit : undefined;
  const changes = commit?.events.filter(isRevertible) ?? [];
  const merge = commit?.events.find(({ event }) => event === 'ChangeMerged');
  const revertible =
    mayNow(change === undefined ? 'publish' : 'draft') &&
    changes.length > 0 &&
    (may('change-datasources') || changes.every(({ type }) => type !== 'datasource'));
  return (
    <Page
      title={`Commit ${seq}`}
      parent={{ label: 'Timeline', href: hrefTo(['timeline']) }}
      badges={commit && <CommitBadges commit={commit} />}
      lead={commit && (commit.message ?? deedOf(commit))}
      actions={
        commit && (
          <>
            <a className="button" href={hrefTo(['catalog'], { at: seq })}>
              View the catalog then
            </a>
            {may('audit-all') && <ProofButton seq={seq} />}
            {revertible && <RevertButton key={organization} seq={seq} />}
          </>
        )
      }
    >
      <Loaded result={result}>
        {() =>
          commit ? (
            <div className="with-aside">
              <Card title="Changes">
                <CommitChanges commit={commit} />
              </Card>
              <Card title="Record">
                <Facts
                  facts={[
                    ['Actor', commit.actor],
                    ['Command', deedOf(commit)],
                    ['Authors', merge?.authors?.join(', ')],
                    ['Approvers', merge?.approvers?.join(', ')],
                    ['Time', <Time iso={commit.ts} />],
                    ['Hash', <span className="mono">{commit.hash}</span>],
                    ['Previous hash', <span className="mono">{commit.prevHash}</span>],
                    ['Request', commit.requestId && <span className="mono">{commit.requestId}</span>],
                  ]}
                />
              </Card>
            </div>
          ) : (
            <Card>
              <Empty title="No such commit">
                It lies past the head of the log, or belongs to another organization.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
