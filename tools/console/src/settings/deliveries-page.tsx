import { WebhookIcon } from '@primer/octicons-react';
import { Link, useParams } from '@tanstack/react-router';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import type { List } from '../api/queries.ts';
import { api } from '../api/session.ts';
import { Copyable } from '../ui/copy.tsx';
import { Page } from '../ui/page.tsx';
import { PagedTable } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import type { Column } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';

const deliveriesOf = (id: string): List<Schemas['Delivery']> => ({
  key: ['deliveries', id],
  live: true,
  read: (query) =>
    unwrap(api().GET('/api/v1/partner/webhooks/{id}/deliveries/', { params: { path: { id }, query } })),
});

const columns: Column<Schemas['Delivery']>[] = [
  {
    name: 'Event',
    layout: 'main',
    cell: ({ event_type, last_error }) => (
      <>
        <code>{event_type}</code>
        {last_error && <p className="muted wrap">{last_error}</p>}
      </>
    ),
  },
  { name: 'Status', cell: ({ status }) => <Status status={status} /> },
  { name: 'Attempts', layout: 'end wide', cell: ({ attempts }) => attempts },
  {
    name: 'Next attempt',
    layout: 'end wide',
    cell: ({ next_attempt_at }) => (next_attempt_at ? <Time at={next_attempt_at} /> : '–'),
  },
  { name: 'Queued', layout: 'end wide', cell: ({ created_at }) => <Time at={created_at} /> },
];

export default function DeliveriesPage(): ReactNode {
  const { id } = useParams({ from: '/settings/webhooks/$id' });
  return (
    <Page
      title="Deliveries"
      parent={<Link to="/settings/webhooks">Webhooks</Link>}
      description={<Copyable text={id} what="webhook id" />}
    >
      <div className="card">
        <PagedTable
          label="Deliveries"
          list={deliveriesOf(id)}
          columns={columns}
          rowKey={(delivery) => delivery.id}
          empty={
            <Empty icon={WebhookIcon} title="Nothing has been sent yet">
              The next event that this webhook subscribes to appears here.
            </Empty>
          }
        />
      </div>
    </Page>
  );
}
