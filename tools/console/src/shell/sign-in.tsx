import type { ReactNode } from 'react';
import { signIn } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { Field, textOf } from '../ui/fields.tsx';
import { useTitle } from '../ui/page.tsx';
import { Notice } from '../ui/states.tsx';
import logo from './logo.svg';

export function SignIn({ reason }: { reason: string | undefined }): ReactNode {
  useTitle('Sign in');
  return (
    <main className="entrance">
      <form
        className="sign-in"
        onSubmit={(event) => {
          event.preventDefault();
          signIn(textOf(new FormData(event.currentTarget), 'key'));
        }}
      >
        <img src={logo} alt="" width={40} height={40} />
        <div>
          <h1>Sign in to Toolyard</h1>
          <p className="muted">See your merchants’ tools, try the assistant and settle what waits.</p>
        </div>
        {reason && (
          <Notice tone="danger" role="alert">
            {reason}
          </Notice>
        )}
        <Field label="Partner key" hint="It stays in this tab, and is forgotten when you close it.">
          <input name="key" type="password" required autoFocus />
        </Field>
        <Button type="submit" variant="primary">
          Sign in
        </Button>
      </form>
      <p className="muted">
        No key yet? An operator makes one with <code>toolyard partner create</code>.
      </p>
    </main>
  );
}
