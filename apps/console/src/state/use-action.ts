import { useMutation } from '@tanstack/react-query';
import { type ApiError, asApiError } from '../api/errors';

export interface Action {
  busy: boolean;
  error?: ApiError;
  run: (work: () => Promise<void>) => void;
  reset: () => void;
}

/** Work that the user starts. While it runs, `run` and `reset` do nothing. */
export function useAction(): Action {
  const { isPending, error, mutate, reset } = useMutation({ mutationFn: (work: () => Promise<void>) => work() });
  if (isPending) return { busy: true, run: () => undefined, reset: () => undefined };
  return { busy: false, error: error ? asApiError(error) : undefined, run: mutate, reset };
}
