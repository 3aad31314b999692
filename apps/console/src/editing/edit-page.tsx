import type { ReactNode } from 'react';
import type { ItemRef } from '../api/replies';
import { words } from '../format';
import { ItemNotices } from '../item/item-notices';
import { useItem } from '../item/use-item';
import { hrefTo, hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { Page } from '../ui/layout';
import { Loaded } from '../ui/states';
import { ReadOnly, Unavailable } from '../ui/unavailable';
import { ItemEditor } from './item-editor';
import { unsavedKey } from './unsaved';

export function EditPage({ item }: { item: ItemRef }): ReactNode {
  const { change, organization: selected, mayNow } = useScope();
  const result = useItem(item);
  const state = result.data;
  const isNew = state !== undefined && !state.original && !state.draft;
  const title = `${isNew ? 'Create' : 'Edit'} ${item.name}`;
  if (!mayNow('draft')) return <ReadOnly title={title} />;
  if (state?.mayDraft === false) {
    const isShared = selected !== undefined && state.ref.organizationId === undefined;
    if (!isShared) return <ReadOnly title={title} />;
    return <Unavailable title={title} reason={`This belongs to the environment, so ${selected} cannot change it`} />;
  }
  const owner = state ? ` of ${state.ref.organizationId ?? 'the environment'}` : '';
  return (
    <Page
      title={title}
      parent={isNew ? { label: 'Catalog', href: hrefTo(['catalog']) } : { label: item.name, href: hrefToItem(item) }}
      lead={`${words(item.type)}${owner}. Checked against the catalog as you type.`}
    >
      <Loaded result={result}>
        {(loaded) =>
          loaded.original?.editable === false ? (
            <ItemNotices state={loaded} />
          ) : (
            <ItemEditor
              key={unsavedKey(loaded.ref, change)}
              state={{ ...loaded, active: loaded.original }}
              onStale={result.reload}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
