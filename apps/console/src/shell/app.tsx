import { type ReactNode, useEffect, useState } from 'react';
import { send } from '../api/client';
import { type ApiError, asApiError } from '../api/errors';
import type { Me } from '../api/replies';
import { rejected, token } from '../api/token';
import { Caller } from '../state/scope';
import { useStore } from '../state/store';
import { Failure, Loading } from '../ui/states';
import { Shell } from './shell';
import { SignIn } from './sign-in';

export function App(): ReactNode {
  const [me, setMe] = useState<Me>();
  const [error, setError] = useState<ApiError>();
  const isRejected = useStore(rejected);

  // Asked even with no token, because a host application may know the caller by a cookie.
  useEffect(() => {
    send<Me>({ path: '/me' }).then(setMe, (failure: unknown) => setError(asApiError(failure)));
  }, []);

  const signIn = async (pasted: string): Promise<void> => {
    token.set(pasted);
    try {
      setMe(await send<Me>({ path: '/me' }));
      rejected.set(false);
    } catch (failure) {
      token.set(null);
      throw failure;
    }
  };

  if (isRejected) return <SignIn interrupted={me !== undefined} onSignIn={signIn} />;
  if (me) {
    return (
      <Caller value={me}>
        <Shell />
      </Caller>
    );
  }
  return (
    <main className="gate">{error ? <Failure error={error} onRetry={() => location.reload()} /> : <Loading />}</main>
  );
}
