import type { ReactNode } from 'react';
import { useScope } from '../state/scope';
import { Notice } from './states';
import { forWhom, type Owner } from './whose';

/** Says whose items a write changes. It warns if they are not all the selected organization's. */
export function OwnerNotice({ owners, goesLive }: { owners: readonly Owner[]; goesLive?: boolean }): ReactNode {
  const { organization } = useScope();
  const reachesFurther = organization !== undefined && owners.some((owner) => owner !== organization);
  return (
    <Notice tone={reachesFurther ? 'warning' : 'neutral'} title={forWhom(owners, goesLive)}>
      {reachesFurther && `You have ${organization} selected, but this is not for ${organization} alone.`}
    </Notice>
  );
}
