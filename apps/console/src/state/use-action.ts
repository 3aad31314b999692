import { useState } from 'react';
import { type ApiError, asApiError } from '../api/errors';

export interface Action {
  busy: boolean;
  error?: ApiError;
  run: (work: () => Promise<void>) => void;
  reset: () => void;
}

/** Work that the user starts, one piece at a time. */
export function useAction(): Action {
  const [state, setState] = useState<Pick<Action, 'busy' | 'error'>>({ busy: false });
  return {
    ...state,
    run: (work) => {
      if (state.busy) return;
      setState({ busy: true });
      work().then(
        () => setState({ busy: false }),
        (error: unknown) => setState({ busy: false, error: asApiError(error) }),
      );
    },
    reset: () => setState(({ busy }) => ({ busy })),
  };
}
