import { type ReactNode, useState } from 'react';
import { token } from '../api/token';
import { forgetUnsaved, hasUnsaved } from '../state/unsaved';
import { Dialog } from '../ui/dialog';

/** Reloading clears this user's data from the page. */
function signOut(): void {
  forgetUnsaved();
  token.set(null);
  location.reload();
}

export function SignOut(): ReactNode {
  const [asks, setAsks] = useState(false);
  return (
    <>
      <button type="button" className="small" onClick={() => (hasUnsaved() ? setAsks(true) : signOut())}>
        Sign out
      </button>
      {asks && (
        <Dialog title="You have text that is not saved" onClose={() => setAsks(false)}>
          <div className="stack">
            <p className="muted">It is lost if you sign out.</p>
            <div className="row end">
              <button type="button" onClick={() => setAsks(false)}>
                Stay
              </button>
              <button type="button" className="danger" onClick={signOut}>
                Sign out and lose it
              </button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
