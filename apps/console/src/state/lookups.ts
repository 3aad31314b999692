import { api } from '@metaledger/client';
import type { Commit, LogPage, Package, Reply } from '../api/replies';
import { wholeNumber } from './route';
import { useScope } from './scope';
import { type Result, useReply } from './use-reply';

/** Events are read in pages, because one commit may have 50,000. */
export const EVENTS_AT_ONCE = 50;

export const useTypes = (): Result<Reply<'listTypes'>> => useReply(api.get('/meta'), { fixed: true });

export function usePackages(): Package[] {
  const { view } = useScope();
  return useReply(api.get('/packages', { query: view }), { smooth: true }).data?.packages ?? [];
}

/** A bare date is the start of its day as a moment, though its end as the bound of a period. */
export const instantOf = (moment: string): string => moment.replace(/^\d{4}-\d\d-\d\d$/, '$&T00:00:00Z');

/** The last commit at or before a moment. */
export function useCommitAt(moment: string | undefined): Result<LogPage> & { commit?: Commit } {
  const seq = wholeNumber(moment);
  const bound = seq === undefined ? { until: moment && instantOf(moment) } : { before: seq + 1 };
  const query = { ...bound, order: 'desc', limit: 1, maxEvents: EVENTS_AT_ONCE };
  const page = useReply(moment !== undefined && api.get('/log', { query }), { fixed: true });
  return { ...page, commit: page.data?.commits[0] };
}

/** Whether the policy keeps a direct write from changing what an organization, or the environment, is served. */
export function useNeedsApproval(organizationId: string | undefined): boolean {
  const { data } = useReply(organizationId === undefined && api.get('/policy'));
  return (data?.requiredApprovals ?? 0) > 0;
}
