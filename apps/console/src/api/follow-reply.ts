import { type Call, send } from './client';
import { type ApiError, asApiError } from './errors';
import { head, lastWrite } from './head';

/** A read rests this many times as long as it took, so that an open console cannot keep a server busy. */
const REST_FACTOR = 4;

export interface Outcome<Reply> {
  data?: Reply;
  error?: ApiError;
}

/** Makes a call, and unless it is fixed makes it again as the head moves. Returns the function that stops it. */
export function followReply<Reply>(
  call: Call,
  fixed: boolean,
  onOutcome: (outcome: Outcome<Reply>) => void,
): () => void {
  const stop = new AbortController();
  let asking = false;
  let askedAtSeq = 0;
  let restedAt = 0;
  let timer: number | undefined;

  const ask = async (): Promise<void> => {
    asking = true;
    askedAtSeq = head.value;
    const started = performance.now();
    const outcome = await send<Reply>(call, stop.signal).then(
      (data) => ({ data }),
      (error: unknown) => ({ error: asApiError(error) }),
    );
    if (stop.signal.aborted) return;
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
