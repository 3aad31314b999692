import type { ReactNode } from 'react';
import { hrefTo, hrefToItem } from '../state/route';
import { Card } from '../ui/layout';
import { Empty, Notice } from '../ui/states';
import type { ItemState } from '../state/use-item';

export function DefinedInCode({ file }: { file?: string }): ReactNode {
  if (file === 'built in')
    return (
      <Notice tone="neutral" icon="lock" title="Built in, so read-only here">
        It follows the server's settings.
      </Notice>
    );
  return (
    <Notice tone="neutral" icon="lock" title="Defined in code, so read-only here">
      Code always wins over what is stored. To change it, edit {file ? <code>{file}</code> : 'its definition'} and
      deploy.
    </Notice>
  );
}

/** Says why an item cannot be edited, or is not served. */
export function ItemNotices({ state: { ref, active, original, draft } }: { state: ItemState }): ReactNode {
  // An organization's extension can have a draft beside one of the same name in code.
  if (active?.origin === 'code' && (original || !draft)) return <DefinedInCode file={active.definedIn} />;
  if (active?.container) {
    return (
      <Notice tone="neutral" icon="lock" title="An entry of a view container">
        It is edited as a part of <a href={hrefToItem({ ...ref, name: active.container })}>{active.container}</a>.
      </Notice>
    );
  }
  if (!draft) return null;
  const whose = `, for ${ref.organizationId ?? 'the environment'}`;
  return active ? (
    <Notice tone="info" title={`A draft is waiting${whose}`}>
      It is by {draft.draftedBy}, and this page shows what is served.{' '}
      <a href={hrefToItem(ref, 'source')}>Compare it with the draft</a>.
    </Notice>
  ) : (
    <Notice tone="info" title={`Only a draft${whose}`}>
      Nothing is served under this name until the draft by {draft.draftedBy} is published.
    </Notice>
  );
}

export function DisabledItem(): ReactNode {
  return (
    <Card>
      <Empty icon="package" title="Its package is disabled">
        The item is kept, and is served again once its package is enabled in <a href={hrefTo(['packages'])}>Packages</a>
        .
      </Empty>
    </Card>
  );
}
