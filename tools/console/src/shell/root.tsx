import { Outlet } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useMe } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { Loaded } from '../ui/states.tsx';
import { Toasts } from '../ui/toast.tsx';
import { Sidebar } from './sidebar.tsx';
import { SignIn } from './sign-in.tsx';

export function Root(): ReactNode {
  const { key, reason } = useSession();
  return key ? <SignedIn key={key} /> : <SignIn reason={reason} />;
}

function SignedIn() {
  const me = useMe();
  if (!me.data) {
    return (
      <main className="entrance">
        <Loaded query={me}>{() => null}</Loaded>
      </main>
    );
  }
  return (
    <div className="shell">
      <button className="skip button" onClick={() => document.querySelector('main')!.focus()}>
        Skip to content
      </button>
      <Sidebar partner={me.data} />
      <main tabIndex={-1}>
        <Outlet />
      </main>
      <Toasts />
    </div>
  );
}
