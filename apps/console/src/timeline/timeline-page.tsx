import type { ReactNode } from 'react';
import { feedIsLive } from '../api/feed';
import { useStore } from '../api/store';
import { hrefTo } from '../state/route';
import { useScope } from '../state/scope';
import { Page, Tabs } from '../ui/layout';
import { Badge } from '../ui/marks';
import { CommitList } from './commit-list';
import { Comparison } from './comparison';
import { Evidence } from './evidence';
import { RefusalList } from './refusal-list';

export function TimelinePage({ tab }: { tab?: 'refusals' | 'compare' | 'evidence' }): ReactNode {
  const { at, may } = useScope();
  const View = tab ? { refusals: RefusalList, compare: Comparison, evidence: Evidence }[tab] : CommitList;
  const isLive = useStore(feedIsLive);
  return (
    <Page
      title="Timeline"
      badges={
        at === undefined && !tab && (isLive ? <Badge tone="ok">live</Badge> : <Badge tone="warning">connecting</Badge>)
      }
      lead="Every accepted change, and every refused one."
    >
      <Tabs
        label="Views of the log"
        tabs={[
          { label: 'Commits', href: hrefTo(['timeline']), current: tab === undefined },
          { label: 'Refusals', href: hrefTo(['timeline', 'refusals']), current: tab === 'refusals' },
          { label: 'Compare', href: hrefTo(['timeline', 'compare']), current: tab === 'compare' },
          ...(may('audit-all')
            ? [{ label: 'Evidence', href: hrefTo(['timeline', 'evidence']), current: tab === 'evidence' }]
            : []),
        ]}
      />
      <View />
    </Page>
  );
}
