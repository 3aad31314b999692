import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Item, ItemRef, Reply } from '../api/replies';
import { SideBySide } from '../code/lazy';
import { hrefToItem, navigate } from '../state/route';
import { useReply } from '../state/use-reply';
import { CommandDialog } from '../ui/command';
import { Path } from '../ui/marks';

type Side = 'draft' | 'live';
type Refreshed = Reply<'refreshDraft'>;

interface Props {
  item: ItemRef;
  /** The draft in view. */
  draft: Item;
  className?: string;
}

const textOf = (value: unknown): string => (value === undefined ? '(nothing)' : JSON.stringify(value, null, 2));

/** It is offered only for a draft that is out of date. */
export function RefreshDraft({ item, draft, className }: Props): ReactNode {
  const options = { path: item, query: { dryRun: true }, organization: item.organizationId ?? undefined };
  const { data: rehearsed } = useReply(api.post('/meta/{type}/{name}/refresh', options));
  // The conflicts are kept as they were at the click, like the draft's version.
  const [opened, setOpened] = useState<{ rehearsed: Refreshed; version: string }>();
  return (
    <>
      {rehearsed?.wasStale && (
        <button type="button" className={className} onClick={() => setOpened({ rehearsed, version: draft.version })}>
          Bring up to date
        </button>
      )}
      {opened && <RefreshDialog item={item} {...opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function RefreshDialog({
  item,
  rehearsed,
  version,
  onClose,
}: {
  item: ItemRef;
  rehearsed: Refreshed;
  version: string;
  onClose: () => void;
}): ReactNode {
  const [take, setTake] = useState<Record<string, Side>>({});
  const choice = (path: string, side: Side, label: string): ReactNode => (
    <button
      type="button"
      className="small"
      aria-pressed={take[path] === side}
      disabled={take[path] === side}
      onClick={() => setTake({ ...take, [path]: side })}
    >
      {label}
    </button>
  );
  const command = {
    title: `Bring the draft of ${item.name} up to date`,
    explanation: 'What has been published or renamed since the draft was started is merged into it. Nothing goes live.',
    verb: 'Update the draft',
    servesNothing: true,
    done: `Brought the draft of ${item.name} up to date.`,
    call: api.post('/meta/{type}/{name}/refresh', {
      path: item,
      body: { take },
      organization: item.organizationId ?? undefined,
      replaces: version,
    }),
    isBarredBy: (receipt: object) => (receipt as Refreshed).conflicts.length > 0,
    onDone: () => navigate(hrefToItem({ ...item, name: rehearsed.name }, 'source')),
  };
  return (
    <CommandDialog command={command} onClose={onClose}>
      {rehearsed.conflicts.map(({ path, live, draft }) => (
        <section key={path} className="stack" aria-label={`Conflict at ${path}`}>
          <p>
            Both have changed{' '}
            <code>
              <Path path={path} />
            </code>
            . Choose which value stays.
          </p>
          <SideBySide labels={['Live', 'In the draft']} left={textOf(live)} right={textOf(draft)} />
          <div className="row">
            {choice(path, 'live', 'Take the live value')}
            {choice(path, 'draft', "Keep the draft's value")}
          </div>
        </section>
      ))}
    </CommandDialog>
  );
}
