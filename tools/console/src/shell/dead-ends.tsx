import { AlertIcon, TelescopeIcon } from '@primer/octicons-react';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';

export function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <div className="card">
        <Empty
          icon={TelescopeIcon}
          title="No page has this address"
          action={
            <Link to="/" className="button">
              Go to the overview
            </Link>
          }
        />
      </div>
    </Page>
  );
}

export function Crashed({ error }: { error: unknown }): ReactNode {
  return (
    <Page title="Something went wrong">
      <div className="card">
        <Empty
          icon={AlertIcon}
          title="This page could not be shown"
          action={<Button onClick={() => location.reload()}>Reload</Button>}
        >
          {String(error)}
        </Empty>
      </div>
    </Page>
  );
}
