import { useEffect, useState } from 'react';
import { type Call, send } from '../api/client';
import { type ApiError, asApiError } from '../api/errors';
import { head } from '../api/head';
import { useScope } from './scope';

export interface Result<Reply> {
  data?: Reply;
  error?: ApiError;
  /** The answer to the current call has yet to come. */
  pending: boolean;
  reload: () => void;
}

interface Options {
  /** New commits cannot change the answer. */
  fixed?: boolean;
  /** Keeps the previous call's data on show while the next is under way. */
  smooth?: boolean;
}

/** The answer to a call that changes nothing, asked again whenever the log moves on. */
export function useReply<Reply>(call: Call | false | undefined, options: Options = {}): Result<Reply> {
  const { organization } = useScope();
  const key = call ? JSON.stringify({ organization, ...call }) : undefined;
  const fixed = options.fixed ?? (call ? call.query?.at !== undefined : true);
  const [answer, setAnswer] = useState<{ key: string; data?: Reply; error?: ApiError }>();
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    if (key === undefined) return;
    const stop = new AbortController();
    let asking = false;
    // One request at a time: cancelling a slow one at every commit would never show an answer.
    const ask = async (): Promise<void> => {
      if (asking) return;
      asking = true;
      const askedAt = head.value;
      const outcome = await send<Reply>(JSON.parse(key) as Call, stop.signal).then(
        (data) => ({ data }),
        (error: unknown) => ({ error: asApiError(error) }),
      );
      asking = false;
      if (stop.signal.aborted) return;
      setAnswer({ key, ...outcome });
      if (!fixed && head.value !== askedAt) void ask();
    };
    void ask();
    const unsubscribe = fixed ? undefined : head.subscribe(() => void ask());
    return () => {
      stop.abort();
      unsubscribe?.();
    };
  }, [key, fixed, attempt]);

  const isCurrent = key !== undefined && answer?.key === key;
  return {
    data: isCurrent || (options.smooth && key !== undefined) ? answer?.data : undefined,
    error: isCurrent ? answer.error : undefined,
    pending: key !== undefined && !isCurrent,
    reload: () => setAttempt((count) => count + 1),
  };
}
