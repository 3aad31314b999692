import { notifyManager, QueryClient } from '@tanstack/react-query';

// The default is a timer, which leaves time for a second click before a button is disabled.
notifyManager.setScheduler(queueMicrotask);

/** The server may be on this machine, so requests are sent even when the browser says it is offline. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', gcTime: 0, refetchOnWindowFocus: false, structuralSharing: false },
    mutations: { networkMode: 'always' },
  },
});
