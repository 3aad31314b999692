import type { ReactNode } from 'react';
import type { ItemRef } from '../api/replies';
import { words } from '../format';
import { ItemNotices } from '../item/item-notices';
import { useItem } from '../item/use-item';
import { hrefTo, hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { Page } from '../ui/layout';
import { Loaded } from '../ui/states';
import { ReadOnly } from '../ui/unavailable';
import { ItemEditor } from './item-editor';
import { unsavedKey } from './unsaved';

export function EditPage({ item }: { item: ItemRef }): ReactNode {
  const { change, mayNow } = useScope();
  const result = useItem(item);
  const state = result.data;
  const isNew = state !== undefined && !state.active && !state.draft;
  const title = `${isNew ? 'Create' : 'Edit'} ${item.name}`;
  if (!mayNow('draft') || state?.mayDraft === false) return <ReadOnly title={title} />;
  const organization = state?.ref.organizationId;
  return (
    <Page
      title={title}
      parent={isNew ? { label: 'Catalog', href: hrefTo(['catalog']) } : { label: item.name, href: hrefToItem(item) }}
      lead={`${words(item.type)}${organization ? ` of ${organization}` : ''}. ${state?.draft ? 'Continuing its draft. ' : ''}Checked against the catalog as you type.`}
    >
      <Loaded result={result}>
        {(loaded) =>
          loaded.active?.editable === false ? (
            <ItemNotices state={loaded} />
          ) : (
            <ItemEditor key={unsavedKey(loaded.ref, change)} state={loaded} onStale={result.reload} />
          )
        }
      </Loaded>
    </Page>
  );
}
