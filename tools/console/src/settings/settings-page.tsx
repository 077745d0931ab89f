import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Page } from '../ui/page.tsx';

export function SettingsPage({ children }: { children: ReactNode }): ReactNode {
  return (
    <Page title="Settings" description="What holds for all of your tenants.">
      <nav className="tabs" aria-label="Settings">
        <Link to="/settings/keys">Keys</Link>
        <Link to="/settings/webhooks">Webhooks</Link>
        <Link to="/settings/policies">Policies</Link>
        <Link to="/settings/audit">Audit</Link>
        <Link to="/settings/account">Account</Link>
      </nav>
      {children}
    </Page>
  );
}
