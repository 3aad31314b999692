import type { ReactNode } from 'react';
import type { ItemRef } from '../api/replies';
import { words } from '../format';
import { DisabledItem, ItemNotices } from '../item/item-notices';
import { useItem } from '../state/use-item';
import { hrefTo, hrefToItem, hrefWith } from '../state/route';
import { useScope } from '../state/scope';
import { CopyField } from '../ui/inputs';
import { Card, Page } from '../ui/layout';
import { Loaded } from '../ui/states';
import { ReadOnly, Unavailable } from '../ui/unavailable';
import { ItemEditor } from './item-editor';
import { unsaved, unsavedKey } from '../state/unsaved';

export function EditPage({ item }: { item: ItemRef }): ReactNode {
  const { change, organization: selected, mayNow } = useScope();
  const result = useItem(item);
  const state = result.data;
  const isNew = state !== undefined && !state.original && !state.draft && !state.isDisabled && !state.renamedTo;
  const title = `${isNew ? 'Create' : 'Edit'} ${item.name}`;
  if (!mayNow('draft')) return <ReadOnly title={title} />;
  if (state?.mayDraft === false) {
    const isShared = selected !== undefined && state.ref.organizationId === undefined;
    if (!isShared) return <ReadOnly title={title} />;
    return <Unavailable title={title} reason={`This belongs to the environment, so ${selected} cannot change it`} />;
  }
  const owner = state ? ` of ${state.ref.organizationId ?? 'the environment'}` : '';
  const isClosed = result.error !== undefined || state?.isDisabled === true || state?.original?.editable === false;
  return (
    <Page
      title={title}
      parent={isNew ? { label: 'Catalog', href: hrefTo(['catalog']) } : { label: item.name, href: hrefToItem(item) }}
      lead={`${words(item.type)}${owner}. Checked against the catalog as you type.`}
    >
      <Loaded result={result}>
        {(loaded) => {
          if (loaded.isDisabled) return <DisabledItem />;
          if (loaded.original?.editable === false) return <ItemNotices state={loaded} />;
          return (
            <ItemEditor
              key={unsavedKey(loaded.ref, change)}
              state={{ ...loaded, active: loaded.original }}
              onStale={result.reload}
            />
          );
        }}
      </Loaded>
      {isClosed && <StrandedText item={item} />}
    </Page>
  );
}

/** Text that was typed before the editor had to close, as when somebody ended the change. */
function StrandedText({ item }: { item: ItemRef }): ReactNode {
  const { change, organization } = useScope();
  const [kept] = [organization, undefined].flatMap(
    (organizationId) => unsaved.get(unsavedKey({ ...item, organizationId }, change)) ?? [],
  );
  if (!kept) return null;
  return (
    <Card title="Your text is kept">
      <div className="padded stack">
        {change !== undefined && (
          <p>
            Choose another change above, or{' '}
            <a href={hrefWith({ change: undefined })}>open the editor outside the change</a>. It will offer you this
            text.
          </p>
        )}
        <CopyField label="Unsaved text" value={kept.text} />
      </div>
    </Card>
  );
}
