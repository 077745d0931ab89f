import { FilterIcon, LogIcon } from '@primer/octicons-react';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import type { Schemas } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { invocations } from '../api/queries.ts';
import { TenantPicker } from '../tenants/tenant-finder.tsx';
import { SearchBox } from '../ui/fields.tsx';
import { formatDuration, sentenceCase } from '../ui/format.ts';
import { Page } from '../ui/page.tsx';
import { PagedTable } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import type { Column } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';

const statuses = [
  'succeeded',
  'failed',
  'unknown',
  'awaiting_approval',
  'awaiting_device',
  'running',
  'denied',
] as const;

const columns: Column<Schemas['Invocation']>[] = [
  {
    name: 'Tool',
    layout: 'main',
    cell: ({ tool, tenant_ref: ref, id, created_at }) => (
      <>
        <Link to="/log/$ref/$id" params={{ ref, id }} className="row-link">
          <code className="clip">{tool}</code>
        </Link>
        <small className="narrow">
          <Time at={created_at} /> · {ref}
        </small>
      </>
    ),
  },
  { name: 'Status', cell: ({ status }) => <Status status={status} /> },
  { name: 'Tenant', layout: 'wide', cell: ({ tenant_ref }) => tenant_ref },
  { name: 'Shopper', layout: 'wide', cell: ({ user_id }) => <span className="muted">{user_id ?? '–'}</span> },
  { name: 'Duration', layout: 'end wide', cell: ({ duration_ms }) => formatDuration(duration_ms) },
  { name: 'When', layout: 'end wide', cell: ({ created_at }) => <Time at={created_at} /> },
];

export default function LogPage(): ReactNode {
  const search = useSearch({ from: '/log' });
  const { tenant, tool } = search;
  const status = statuses.find((known) => known === search.status);
  const navigate = useNavigate();
  const filter = (change: typeof search) =>
    void navigate({ to: '/log', search: { ...search, ...change }, replace: true });
  const filtered = Boolean(tenant ?? tool ?? status);
  return (
    <Page title="Log" description="Every call of a tool, and what became of it.">
      <div className="toolbar">
        <SearchBox label="Full tool name" value={tool} onChange={(tool) => filter({ tool })} />
        <TenantPicker shown={tenant ?? 'All tenants'} onPick={(tenant) => filter({ tenant })} />
        <select
          aria-label="Status"
          value={status ?? ''}
          onChange={({ target }) => filter({ status: target.value })}
        >
          <option value="">Any status</option>
          {statuses.map((name) => (
            <option key={name} value={name}>
              {sentenceCase(name)}
            </option>
          ))}
        </select>
        {filtered && (
          <Link to="/log" className="button quiet">
            Clear filters
          </Link>
        )}
      </div>
      <div className="card">
        <PagedTable
          label="Invocations"
          list={invocations({ tenant, tool, status })}
          columns={columns}
          rowKey={({ id }) => id}
          empty={
            filtered ? (
              <Empty icon={FilterIcon} title="No call matches">
                {tool && 'A tool goes by its name in the catalog, such as storefront__search_products.'}
              </Empty>
            ) : (
              <Empty icon={LogIcon} title="No calls yet">
                Try a tool in the playground, and its call appears here.
              </Empty>
            )
          }
        />
      </div>
    </Page>
  );
}
