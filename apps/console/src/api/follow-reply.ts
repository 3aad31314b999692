import { type Call, type Query, send, withQuery } from './client';
import { type ApiError, asApiError } from './errors';
import { head, lastWrite } from './head';

/** A read rests this many times as long as it took, so that an open console cannot keep a server busy. */
const REST_FACTOR = 4;
const RETRY_MS = 2000;

export interface Outcome<Reply> {
  data?: Reply;
  error?: ApiError;
}

/** How to ask only for what an earlier reply lacks, and add it to that reply. */
export interface Increment<Reply> {
  query: (known: Reply) => Query;
  merge: (known: Reply, arrived: Reply) => Reply;
}

export interface Following<Reply> {
  /** New commits cannot change the answer. */
  fixed?: boolean;
  increment?: Increment<Reply>;
}

/** Makes a call, and unless it is fixed makes it again as the head moves. Returns the function that stops it. */
export function followReply<Reply>(
  call: Call,
  { fixed, increment }: Following<Reply>,
  onOutcome: (outcome: Outcome<Reply>) => void,
): () => void {
  const stop = new AbortController();
  let asking = false;
  let askedAtSeq = 0;
  let restedAt = 0;
  let timer: number | undefined;
  let shown: Outcome<Reply> | undefined;

  const read = async (): Promise<Reply> => {
    const known = shown?.data;
    if (!increment || known === undefined) return send(call, stop.signal);
    return increment.merge(known, await send(withQuery(call, increment.query(known)), stop.signal));
  };

  const ask = async (): Promise<void> => {
    asking = true;
    askedAtSeq = head.value;
    const started = performance.now();
    const outcome: Outcome<Reply> = await read().then(
      (data) => ({ data }),
      (error: unknown) => ({ error: asApiError(error) }),
    );
    if (stop.signal.aborted) return;
    // An error in place of the answer on show would close whatever editor or dialog rests on it.
    if (shown && outcome.error?.isTransient) {
      timer = window.setTimeout(() => void ask(), RETRY_MS);
      return;
    }
    shown = outcome;
    asking = false;
    restedAt = performance.now() + (performance.now() - started) * REST_FACTOR;
    onOutcome(outcome);
    refresh();
  };

  // A request under way is left to finish: cancelling a slow one at every commit would never show an answer.
  const refresh = (): void => {
    if (fixed || asking || head.value === askedAtSeq) return;
    clearTimeout(timer);
    timer = window.setTimeout(() => void ask(), lastWrite.value > askedAtSeq ? 0 : restedAt - performance.now());
  };

  const unsubscribe = head.subscribe(refresh);
  void ask();
  return () => {
    stop.abort();
    clearTimeout(timer);
    unsubscribe();
  };
}
