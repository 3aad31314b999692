import { useEffect, useState } from 'react';
import type { Call } from '../api/client';
import { type Following, followReply, type Outcome } from '../api/follow-reply';
import { useScope } from './scope';

export interface Result<Reply> extends Outcome<Reply> {
  /** The answer to the current call has yet to come. */
  pending: boolean;
  reload: () => void;
}

interface Options<Reply> extends Following<Reply> {
  /** Keeps the previous call's data on show while the next is under way. */
  smooth?: boolean;
}

/** The answer to a call that changes nothing, asked again whenever the log moves on. */
export function useReply<Reply>(call: Call | false | undefined, options: Options<Reply> = {}): Result<Reply> {
  const { organization } = useScope();
  const key = call ? JSON.stringify({ organization, ...call }) : undefined;
  const fixed = options.fixed ?? (call ? call.query?.at !== undefined : true);
  const { increment } = options;
  const [answer, setAnswer] = useState<Outcome<Reply> & { key: string }>();
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    if (key === undefined) return;
    return followReply<Reply>(JSON.parse(key) as Call, { fixed, increment }, (outcome) =>
      setAnswer({ key, ...outcome }),
    );
  }, [key, fixed, increment, attempt]);

  const isCurrent = key !== undefined && answer?.key === key;
  return {
    data: isCurrent || (options.smooth && key !== undefined) ? answer?.data : undefined,
    error: isCurrent ? answer.error : undefined,
    pending: key !== undefined && !isCurrent,
    reload: () => setAttempt((count) => count + 1),
  };
}
