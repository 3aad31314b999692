import type { ReactNode } from 'react';
import { hrefWith } from '../state/route';
import { useScope } from '../state/scope';
import { Card, Page } from './layout';
import { Empty } from './states';

export function Unavailable({
  title,
  reason,
  children,
}: {
  title: string;
  reason: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <Page title={title}>
      <Card>
        <Empty icon="lock" title={reason}>
          {children}
        </Empty>
      </Card>
    </Page>
  );
}

/** Stands in for a view that makes changes, in the past or for a caller who may make none. */
export function ReadOnly({ title }: { title: string }): ReactNode {
  const { at } = useScope();
  if (at === undefined) return <Unavailable title={title} reason="Your roles do not allow this change" />;
  return (
    <Unavailable title={title} reason="The past is read-only">
      Drafts and changes belong to the present. <a href={hrefWith({ at: undefined })}>Open this view there</a>.
    </Unavailable>
  );
}
