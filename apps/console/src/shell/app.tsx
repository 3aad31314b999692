import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import { asApiError } from '../api/errors';
import { queryClient } from '../api/query-client';
import { useStore } from '../api/store';
import { rejected, token } from '../api/token';
import { hasUnsaved } from '../state/unsaved';
import { Caller } from '../state/scope';
import { Failure, Loading } from '../ui/states';
import { Shell } from './shell';
import { SignIn, UnsavedOfAnother } from './sign-in';

export function App(): ReactNode {
  const isRejected = useStore(rejected);

  // Asked even with no token, because a host application may know the caller by a cookie.
  const { data: me, error } = useQuery({ queryKey: ['me'], queryFn: () => send(api.get('/me')), retry: false });

  const [former, setFormer] = useState<string>();
  const signIn = async (pasted: string): Promise<void> => {
    token.set(pasted);
    try {
      const next = await send(api.get('/me'));
      if (next.name !== me?.name && hasUnsaved()) setFormer(former ?? me?.name);
      queryClient.setQueryData(['me'], next);
      rejected.set(false);
    } catch (failure) {
      token.set(null);
      throw failure;
    }
  };

  if (isRejected) return <SignIn interrupted={me !== undefined} onSignIn={signIn} />;
  if (former !== undefined) return <UnsavedOfAnother name={former} onChosen={() => setFormer(undefined)} />;
  if (me) {
    return (
      <Caller value={me}>
        <Shell />
      </Caller>
    );
  }
  return (
    <main className="gate">
      {error ? <Failure error={asApiError(error)} onRetry={() => location.reload()} /> : <Loading />}
    </main>
  );
}
