import {
  BookIcon,
  CommentDiscussionIcon,
  GearIcon,
  GraphIcon,
  InboxIcon,
  LogIcon,
  OrganizationIcon,
  SearchIcon,
  SignOutIcon,
} from '@primer/octicons-react';
import { Link, useLocation, useNavigate } from '@tanstack/react-router';
import type { Schemas } from '@toolyard/partner-client';
import { type ReactNode, useEffect, useState } from 'react';
import { approvals, unknowns, useMerged } from '../api/queries.ts';
import { signOut } from '../api/session.ts';
import { TenantFinder } from '../tenants/tenant-finder.tsx';
import { Button } from '../ui/button.tsx';
import logo from './logo.svg';

const sections = [
  { to: '/', name: 'Overview', Icon: GraphIcon },
  { to: '/tenants', name: 'Tenants', Icon: OrganizationIcon },
  { to: '/playground', name: 'Playground', Icon: CommentDiscussionIcon },
  { to: '/inbox', name: 'Inbox', Icon: InboxIcon },
  { to: '/log', name: 'Log', Icon: LogIcon },
  { to: '/settings', name: 'Settings', Icon: GearIcon },
] as const;

export function Sidebar({ partner }: { partner: Schemas['Partner'] }): ReactNode {
  const aboutTenants = useLocation({ select: ({ pathname }) => /^\/(servers|imports)\b/.test(pathname) });
  return (
    <header className="sidebar">
      <div className="brand">
        <img src={logo} alt="" width={28} height={28} />
        <div>
          <strong>Toolyard</strong>
          <span className="muted">{partner.name}</span>
        </div>
      </div>
      <Jump />
      <nav aria-label="Sections">
        {sections.map(({ to, name, Icon }) => (
          <Link
            key={to}
            to={to}
            activeOptions={{ exact: to === '/', includeSearch: false }}
            aria-current={(to === '/tenants' && aboutTenants) || undefined}
          >
            <Icon />
            {name}
            {to === '/inbox' && <WaitingCount />}
          </Link>
        ))}
      </nav>
      <div className="sidebar-end">
        <a className="button quiet" href="/docs" target="_blank" rel="noreferrer">
          <BookIcon size={14} />
          <span>API reference</span>
        </a>
        <Button variant="quiet" icon={SignOutIcon} onClick={() => signOut()}>
          <span>Sign out</span>
        </Button>
      </div>
    </header>
  );
}

function WaitingCount() {
  const { data } = useMerged(approvals, unknowns);
  if (!data?.rows.length) return null;
  return (
    <span className="count">
      {data.rows.length}
      {data.more && '+'}
      <span className="unseen"> waiting</span>
    </span>
  );
}

function Jump() {
  const [open, setOpen] = useState(false);
  const navigate = useNavigate();
  useEffect(() => {
    function openOnShortcut(event: KeyboardEvent) {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener('keydown', openOnShortcut);
    return () => removeEventListener('keydown', openOnShortcut);
  }, []);
  return (
    <div className="jump">
      <Button icon={SearchIcon} aria-keyshortcuts="Control+K Meta+K" onClick={() => setOpen(true)}>
        <span>Find a tenant</span>
        <kbd aria-hidden>{navigator.userAgent.includes('Mac') ? '⌘K' : 'Ctrl K'}</kbd>
      </Button>
      {open && (
        <TenantFinder
          onClose={() => setOpen(false)}
          onPick={(ref) => void navigate({ to: '/tenants/$ref', params: { ref } })}
        />
      )}
    </div>
  );
}
