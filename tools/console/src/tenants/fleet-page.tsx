import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Page } from '../ui/page.tsx';
import { ImportFile } from './fleet-jobs.tsx';
import { RegisterServer } from './register-server.tsx';

export function FleetPage({ children }: { children: ReactNode }): ReactNode {
  return (
    <Page
      title="Tenants"
      description="Your merchants, each with its own token and its own tools."
      actions={
        <>
          <ImportFile />
          <RegisterServer />
        </>
      }
    >
      <nav className="tabs" aria-label="Fleet">
        <Link to="/tenants">Merchants</Link>
        <Link to="/servers">Server health</Link>
      </nav>
      {children}
    </Page>
  );
}
