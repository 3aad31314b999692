import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Finding } from '../api/replies';
import { CodeEditor, SideBySide } from '../code/lazy';
import { sourceOf } from '../format';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Card } from '../ui/layout';
import type { ItemState } from '../state/use-item';

export function SourceTab({
  state: { ref, active, original, draft },
  findings,
}: {
  state: ItemState;
  findings: Finding[];
}): ReactNode {
  const { mayNow } = useScope();
  const isShadowed = active?.origin === 'code' && active.deletable;
  const isBehind = findings.some(({ rule }) => rule === 'copy-behind');
  const read = api.get('/meta/{type}/{name}/layers', { path: ref, organization: ref.organizationId });
  const layers = useReply((isShadowed || isBehind) && mayNow('draft') && read).data;
  const hidden = isShadowed && layers?.overlay;
  const source = sourceOf((active ?? draft)?.item);
  return (
    <>
      {active && draft && (
        <Card title="Changes in the draft">
          <SideBySide labels={['Served', 'Draft']} left={sourceOf(original?.item)} right={sourceOf(draft.item)} />
        </Card>
      )}
      {isBehind && layers?.base && layers.environment && (
        <Card title="What the environment has changed since this copy was made">
          <SideBySide labels={['Then', 'Now']} left={sourceOf(layers.base)} right={sourceOf(layers.environment)} />
        </Card>
      )}
      {hidden && (
        <Card title="The stored item that code hides">
          <SideBySide labels={['Stored', 'Code']} left={sourceOf(hidden)} right={source} />
        </Card>
      )}
      <Card title={active ? 'Served definition' : 'Draft'}>
        <CodeEditor label="Source" text={source} findings={findings} />
      </Card>
    </>
  );
}
