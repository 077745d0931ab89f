import { OrganizationIcon, SearchIcon } from '@primer/octicons-react';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import type { Schemas } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { tenants } from '../api/queries.ts';
import { SearchBox } from '../ui/fields.tsx';
import { PagedTable } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import type { Column } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { Avatar } from './avatar.tsx';
import { FleetPage } from './fleet-page.tsx';

const columns: Column<Schemas['Tenant']>[] = [
  {
    name: 'Tenant',
    layout: 'main',
    cell: (tenant) => (
      <Link to="/tenants/$ref" params={{ ref: tenant.ref }} className="row-link">
        <Avatar tenant={tenant} />
        <span className="clip">{tenant.name ?? tenant.ref}</span>
      </Link>
    ),
  },
  { name: 'Ref', layout: 'wide', cell: ({ ref }) => <code className="muted">{ref}</code> },
  { name: 'Status', cell: ({ suspended }) => <Status status={suspended ? 'suspended' : 'active'} /> },
  { name: 'Created', layout: 'end wide', cell: ({ created_at }) => <Time at={created_at} /> },
];

export default function TenantsPage(): ReactNode {
  const { q } = useSearch({ from: '/tenants' });
  const navigate = useNavigate();
  return (
    <FleetPage>
      <div className="toolbar">
        <SearchBox
          label="Search by name or ref"
          value={q}
          onChange={(q) => void navigate({ to: '/tenants', search: { q }, replace: true })}
        />
      </div>
      <div className="card">
        <PagedTable
          label="Tenants"
          list={tenants(q)}
          columns={columns}
          rowKey={({ id }) => id}
          empty={
            q ? (
              <Empty icon={SearchIcon} title="No tenant matches">
                No name or ref begins with “{q}”.
              </Empty>
            ) : (
              <Empty icon={OrganizationIcon} title="No tenants yet">
                Register your MCP server with one merchant’s token, or import a file of them.
              </Empty>
            )
          }
        />
      </div>
    </FleetPage>
  );
}
