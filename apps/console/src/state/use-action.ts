import { useMutation } from '@tanstack/react-query';
import { useRef } from 'react';
import { type ApiError, asApiError } from '../api/errors';
import { announcement } from './announcement';

export interface Action {
  busy: boolean;
  error?: ApiError;
  run: (work: Work) => void;
  /** Aborts the signal of the work under way. */
  stop: () => void;
  reset: () => void;
}

type Work = (signal: AbortSignal) => Promise<void>;

/** Work that the user starts. While it runs, `run` and `reset` do nothing. */
export function useAction(): Action {
  const running = useRef<AbortController>(null);
  const { isPending, error, mutate, reset } = useMutation({
    mutationFn: (work: Work) => work((running.current = new AbortController()).signal),
  });
  const stop = (): void => running.current?.abort();
  const run = (work: Work): void => {
    // News of the last action would be taken for the outcome of this one.
    announcement.set(undefined);
    mutate(work);
  };
  if (isPending) return { busy: true, run: () => undefined, stop, reset: () => undefined };
  return { busy: false, error: error ? asApiError(error) : undefined, run, stop, reset };
}
