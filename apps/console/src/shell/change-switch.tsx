import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { hrefTo, hrefWith, setFilter } from '../state/route';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import type { Option } from '../state/names';
import { Select } from '../ui/inputs';

export function ChangeSwitch(): ReactNode {
  const { organization, change = '' } = useScope();
  const { data } = useReply(api.get('/changes', { query: { status: 'open', limit: 1000 } }));
  const options = (data?.changes ?? [])
    .filter(({ organizationId }) => organizationId === organization)
    .map(({ name }): Option => [name, name]);
  return (
    <div className="grow">
      <Select
        label="Change"
        value={change}
        options={[['', 'Live catalog'], ...options]}
        onChange={(chosen) => setFilter({ change: chosen })}
      />
    </div>
  );
}

export function ChangeBanner({ name }: { name: string }): ReactNode {
  // Any read inside a change is refused if the change is unknown or has ended.
  const { error } = useReply(api.get('/packages', { query: { change: name } }));
  const isGone = error?.code === 'RESOURCE_NOT_FOUND' || error?.code === 'RESOURCE_CONFLICT';
  return (
    <section className="change-banner" aria-label="Chosen change">
      <p className="grow" role="status">
        {isGone ? (
          <strong>{error.message}</strong>
        ) : (
          <>
            <strong>Inside the change {name}.</strong> You see the catalog as it would be, and your edits go into the
            change.
          </>
        )}
      </p>
      <a className="button small" href={hrefTo(['changes', name])}>
        Review it
      </a>
      <a className="button small" href={hrefWith({ change: undefined })}>
        Return to live
      </a>
    </section>
  );
}
