import type { Commit, LogPage, MetadataType, Package } from '../api/replies';
import { wholeNumber } from './route';
import { useScope } from './scope';
import { type Result, useReply } from './use-reply';

/** One commit may have 50,000 events. */
export const EVENTS_AT_ONCE = 50;

export const useTypes = (): Result<{ entries: MetadataType[] }> => useReply({ path: '/meta' }, { fixed: true });

export function usePackages(): Package[] {
  const { at } = useScope();
  return useReply<{ packages: Package[] }>({ path: '/packages', query: { at } }, { smooth: true }).data?.packages ?? [];
}

/** The last commit at or before a moment. */
export function useCommitAt(moment: string | undefined): Result<LogPage> & { commit?: Commit } {
  const seq = wholeNumber(moment);
  const bound = seq === undefined ? { until: moment } : { before: seq + 1 };
  const page = useReply<LogPage>(
    moment !== undefined && { path: '/log', query: { ...bound, order: 'desc', limit: 1, maxEvents: EVENTS_AT_ONCE } },
    { fixed: true },
  );
  return { ...page, commit: page.data?.commits[0] };
}
