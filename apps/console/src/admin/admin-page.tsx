import type { ReactNode } from 'react';
import { words } from '../format';
import { hrefTo } from '../state/route';
import { useScope } from '../state/scope';
import { Page, Tabs } from '../ui/layout';
import { ReadOnly } from '../ui/unavailable';
import { Organizations } from './organizations';
import { Policy } from './policy';
import { Tokens } from './tokens';

const VIEWS = { tokens: Tokens, organizations: Organizations, policy: Policy };

export function AdminPage({ tab }: { tab?: string }): ReactNode {
  const { at } = useScope();
  const [current, View] = Object.entries(VIEWS).find(([id]) => id === tab) ?? ['tokens', Tokens];
  if (at !== undefined) return <ReadOnly title="Admin" />;
  return (
    <Page
      title="Admin"
      lead="Who may sign in, which organizations there are, and what the catalog asks of its changes."
    >
      <Tabs
        label="Views for admins"
        tabs={Object.keys(VIEWS).map((id) => ({
          label: words(id),
          href: hrefTo(['admin', id]),
          current: id === current,
        }))}
      />
      <View />
    </Page>
  );
}
