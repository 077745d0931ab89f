import { ServerIcon } from '@primer/octicons-react';
import { Link, useSearch } from '@tanstack/react-router';
import type { Schemas } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { servers } from '../api/queries.ts';
import { sentenceCase } from '../ui/format.ts';
import { PagedTable } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import type { Column } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { RefreshFleet } from './fleet-jobs.tsx';
import { FleetPage } from './fleet-page.tsx';

const statuses = [undefined, 'unauthorized', 'unreachable', 'healthy'] as const;

const columns: Column<Schemas['ServerHealth']>[] = [
  {
    name: 'Tenant',
    cell: ({ tenant_ref: ref }) => (
      <Link to="/tenants/$ref" params={{ ref }} className="row-link">
        <span className="clip">{ref}</span>
      </Link>
    ),
  },
  { name: 'Server', layout: 'wide', cell: ({ label }) => label },
  { name: 'Status', cell: ({ status }) => <Status status={status} /> },
  {
    name: 'Detail',
    layout: 'main wide',
    cell: ({ status_detail, url }) => <span className="muted wrap">{status_detail ?? url}</span>,
  },
  { name: 'Since', layout: 'end', cell: ({ status_changed_at }) => <Time at={status_changed_at} /> },
];

export default function ServersPage(): ReactNode {
  const search = useSearch({ from: '/servers' });
  const shown = statuses.find((status) => status === search.status);
  return (
    <FleetPage>
      <div className="toolbar spread">
        <nav className="segments" aria-label="Status">
          {statuses.map((status) => (
            <Link
              key={status ?? 'all'}
              to="/servers"
              search={{ status }}
              activeOptions={{ explicitUndefined: true }}
              replace
            >
              {sentenceCase(status ?? 'all')}
            </Link>
          ))}
        </nav>
        <RefreshFleet />
      </div>
      <div className="card">
        <PagedTable
          label="Servers"
          list={servers(shown)}
          columns={columns}
          rowKey={({ id }) => id}
          empty={<Empty icon={ServerIcon} title={shown ? `No server is ${shown}` : 'No servers yet'} />}
        />
      </div>
    </FleetPage>
  );
}
