import { type ReactNode, useState } from 'react';
import { ApiError } from '../api/errors';
import { forgetUnsaved } from '../state/unsaved';
import logo from '../logo.svg';
import { useAction } from '../state/use-action';
import { Form, Input } from '../ui/inputs';
import { Notice } from '../ui/states';

interface SignInProps {
  /** The user was signed in until the server stopped accepting the token. */
  interrupted: boolean;
  onSignIn: (token: string) => Promise<void>;
}

export function SignIn({ interrupted, onSignIn }: SignInProps): ReactNode {
  const [text, setText] = useState('');
  const action = useAction();
  const submit = (given: string): void =>
    action.run(async () => {
      const token = given.trim().replace(/^Bearer\s+/i, '');
      if (!/^[!-~]+$/.test(token)) throw new ApiError('UNAUTHENTICATED', 'That does not look like a token.');
      await onSignIn(token);
    });
  return (
    <main className="gate">
      <Form className="card stack" onSubmit={() => submit(text)}>
        <img src={logo} alt="" width={40} height={40} />
        <div>
          <h1>Sign in to Metaledger</h1>
          <p className="lead">Paste a token. It is kept in this tab only.</p>
        </div>
        {interrupted && !action.error && (
          <Notice tone="warning" title="You were signed out">
            The token has expired, or was rotated or revoked. Your unsaved text is kept.
          </Notice>
        )}
        <Input
          label="Token"
          type="password"
          required
          autoFocus
          value={text}
          onChange={setText}
          onPaste={(event) => {
            event.preventDefault();
            const pasted = event.clipboardData.getData('text');
            setText(pasted);
            submit(pasted);
          }}
        />
        {action.error && (
          <Notice tone="error" title="Not signed in">
            {action.error.message}
          </Notice>
        )}
        <button className="primary" disabled={action.busy}>
          Sign in
        </button>
        <p className="muted detail">
          A first start writes the admin token to <code>admin-token</code> in the data folder.{' '}
          <code>metaledger token create</code> issues others.
        </p>
      </Form>
    </main>
  );
}

/** A new token often has a new name. Whether the same person holds it, only that person can say. */
export function UnsavedOfAnother({ name, onChosen }: { name: string; onChosen: () => void }): ReactNode {
  const discard = (): void => {
    forgetUnsaved();
    onChosen();
  };
  return (
    <main className="gate">
      <div className="card stack">
        <h1>This tab has unsaved text</h1>
        <p className="lead">It was typed while {name} was signed in.</p>
        <button type="button" className="primary" onClick={onChosen}>
          It is mine, so keep it
        </button>
        <button type="button" onClick={discard}>
          Discard it
        </button>
      </div>
    </main>
  );
}
