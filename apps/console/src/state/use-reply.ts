import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import type { Call } from '@metaledger/client';
import { send } from '../api/client';
import { type ApiError, asApiError } from '../api/errors';
import { head, lastErasure, lastWrite } from '../api/head';
import { useScope } from './scope';
import { useStore } from '../api/store';

/** A read rests this many times as long as it took, so that an open console cannot keep a server busy. */
const REST_FACTOR = 4;

export interface Result<Reply> {
  data?: Reply;
  error?: ApiError;
  /** The answer to the current call has not come yet. */
  pending: boolean;
  reload: () => void;
}

interface Reloadable<Reply> extends Result<Reply> {
  /** Reloads, for work that must not go on before the new answer is there. */
  reloaded: () => Promise<void>;
}

interface Options<Reply> {
  /** No commit but an erasure can change the answer. */
  fixed?: boolean;
  /** Keeps the previous call's data on show while the next is under way. */
  smooth?: boolean;
  /** Asks again this often, for an answer that changes with no commit. */
  everyMs?: number;
  /** A cheaper way to refresh a reply than to repeat the call. */
  update?: (call: Call<Reply>, known: Reply, signal: AbortSignal) => Promise<Reply>;
}

/** An error such as "no draft" is cached as an answer too, so that it stays on show during a refresh. */
type Answer<Reply> = Pick<Result<Reply>, 'data' | 'error'> & {
  askedAtSeq: number;
  askedAtErasure: number;
  restedAt: number;
};

async function answerTo<Reply>(read: Promise<Reply>, isRefresh: boolean): Promise<Answer<Reply>> {
  const [askedAtSeq, askedAtErasure, started] = [head.value, lastErasure.value, performance.now()];
  const outcome = await read.then(
    (data) => ({ data, error: undefined }),
    (error: unknown) => ({ error: asApiError(error) }),
  );
  // Throwing retries and keeps the old answer. Showing the error would close an open editor or dialog.
  if (isRefresh && outcome.error?.isTransient) throw outcome.error;
  return {
    ...outcome,
    askedAtSeq,
    askedAtErasure,
    restedAt: performance.now() + (performance.now() - started) * REST_FACTOR,
  };
}

/** The answer to a call that changes nothing, asked again whenever the head moves. */
export function useReply<Reply>(
  given: Call<Reply> | false | undefined,
  options: Options<Reply> = {},
): Reloadable<Reply> {
  const { organization } = useScope();
  const call = given ? { organization, ...given } : undefined;
  const { fixed = call?.query?.at !== undefined, smooth, everyMs, update } = options;
  const [newest, written, erasure] = [useStore(head), useStore(lastWrite), useStore(lastErasure)];
  const { data, isPlaceholderData, refetch } = useQuery<Answer<Reply>>({
    // The id keeps views from sharing answers. An editor must start from a fresh read, not from another view's.
    queryKey: [useId(), call],
    queryFn: call
      ? ({ client, queryKey, signal }) => {
          const shown = client.getQueryData<Answer<Reply>>(queryKey);
          const known = shown?.askedAtErasure === lastErasure.value ? shown.data : undefined;
          return answerTo(update && known ? update(call, known, signal) : send(call, signal), !!shown);
        }
      : skipToken,
    placeholderData: smooth && call ? keepPreviousData : undefined,
    retry: true,
    retryDelay: 2000,
    refetchIntervalInBackground: true,
    // A request under way may finish. If every commit cancelled it, a slow read would never show an answer.
    refetchInterval: ({ state: { data: shown, fetchStatus } }) => {
      if (!shown || fetchStatus !== 'idle') return false;
      if (erasure > shown.askedAtErasure) return 1;
      if (fixed) return false;
      if (newest <= shown.askedAtSeq) return everyMs ?? false;
      return written > shown.askedAtSeq ? 1 : Math.max(1, shown.restedAt - performance.now());
    },
  });
  const reloaded = async (): Promise<void> => {
    if (call) await refetch();
  };
  return {
    data: data?.data,
    error: isPlaceholderData ? undefined : data?.error,
    pending: call !== undefined && (!data || isPlaceholderData),
    reload: () => void reloaded(),
    reloaded,
  };
}
