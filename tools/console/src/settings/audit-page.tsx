import { HistoryIcon } from '@primer/octicons-react';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import type { List } from '../api/queries.ts';
import { api } from '../api/session.ts';
import { Card } from '../ui/page.tsx';
import { PagedTable } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';
import type { Column } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { SettingsPage } from './settings-page.tsx';

const entries: List<Schemas['AuditEntry']> = {
  key: ['audit'],
  read: (query) => unwrap(api().GET('/api/v1/partner/audit/', { params: { query } })),
};

const id = (text: string) => (
  <code className="muted" title={text}>
    {text}
  </code>
);

const columns: Column<Schemas['AuditEntry']>[] = [
  {
    name: 'Action',
    layout: 'main',
    cell: ({ action, tenant_ref, target }) => (
      <>
        <code>{action}</code>
        <small className="narrow clip">{tenant_ref ?? target}</small>
      </>
    ),
  },
  { name: 'Tenant', layout: 'wide', cell: ({ tenant_ref }) => tenant_ref ?? '–' },
  { name: 'Target', layout: 'wide', cell: ({ target }) => id(target) },
  { name: 'By key', layout: 'wide', cell: ({ actor }) => id(actor) },
  { name: 'When', layout: 'end', cell: ({ created_at }) => <Time at={created_at} /> },
];

export default function AuditPage(): ReactNode {
  return (
    <SettingsPage>
      <Card title="Audit trail" description="Which key changed, approved or resolved what.">
        <PagedTable
          label="Audit entries"
          list={entries}
          columns={columns}
          rowKey={(entry) => entry.id}
          empty={<Empty icon={HistoryIcon} title="Nothing has been changed yet" />}
        />
      </Card>
    </SettingsPage>
  );
}
