import type { ReactNode } from 'react';
import { hrefTo, useRoute } from '../state/route';
import { Notice } from '../ui/states';

/** The items that the page is filtered to, if it is. */
export function useFilterInWords(): string | undefined {
  const { type, name } = useRoute().params;
  if (name === undefined) return type && `items of the type ${type}`;
  return `the ${type ?? 'item'} ${name}`;
}

export function FilterNotice({ seq, consequence }: { seq: number; consequence?: string }): ReactNode {
  const filter = useFilterInWords();
  if (filter === undefined) return null;
  return (
    <Notice tone={consequence ? 'warning' : 'info'} title={`This page shows only what commit ${seq} did to ${filter}`}>
      {consequence} <a href={hrefTo(['timeline', seq])}>Show all of the commit</a>.
    </Notice>
  );
}
