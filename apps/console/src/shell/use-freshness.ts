import { useEffect } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import { followLog } from '../api/feed';

const POLL_MS = 5000;

/**
 * Keeps the head current: by the feed if the caller may read it, and by the headers of a small read, which also tell
 * of an erasure that an organization's feed leaves out.
 * A hidden tab does neither, because a browser allows only six connections to a host.
 */
export function useFreshness(mayFollow: boolean): void {
  useEffect(() => {
    let stop = new AbortController();
    const poll = (): void => {
      if (!document.hidden) send(api.get('/me')).catch(() => undefined);
    };
    const follow = (): void => {
      stop.abort();
      stop = new AbortController();
      if (mayFollow && !document.hidden) void followLog(stop.signal);
    };
    const onVisibilityChange = (): void => {
      follow();
      poll();
    };
    const timer = setInterval(poll, POLL_MS);
    follow();
    document.addEventListener('visibilitychange', onVisibilityChange);
    return () => {
      stop.abort();
      clearInterval(timer);
      document.removeEventListener('visibilitychange', onVisibilityChange);
    };
  }, [mayFollow]);
}
