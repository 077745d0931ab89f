import { CheckCircleIcon } from '@primer/octicons-react';
import { useQuery } from '@tanstack/react-query';
import { Link, useParams } from '@tanstack/react-router';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { api } from '../api/session.ts';
import { formatCount } from '../ui/format.ts';
import { Card, Page } from '../ui/page.tsx';
import { Sliced } from '../ui/paged.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';

const columns: Column<Schemas['LineError']>[] = [
  { name: 'Line', layout: 'end', cell: ({ line }) => line },
  { name: 'Tenant', layout: 'wide', cell: ({ ref }) => ref ?? '–' },
  { name: 'Why', layout: 'main', cell: ({ detail }) => <span className="wrap">{detail}</span> },
  { name: 'Code', layout: 'wide', cell: ({ code }) => <code className="muted">{code}</code> },
];

export default function JobPage(): ReactNode {
  const path = useParams({ from: '/imports/$id' });
  const job = useQuery({
    queryKey: ['job', path],
    queryFn: () => unwrap(api().GET('/api/v1/partner/imports/{id}/', { params: { path } })),
    refetchInterval: ({ state }) => state.data?.status === 'running' && 1000,
  });
  return (
    <Page
      title="Bulk job"
      parent={<Link to="/tenants">Tenants</Link>}
      badge={job.data && <Status status={job.data.status} />}
      description={
        job.data && (
          <>
            Started <Time at={job.data.created_at} />.{' '}
            {job.data.status === 'running' && 'It goes on if you leave this page.'}
          </>
        )
      }
    >
      <Loaded query={job}>
        {({ total, succeeded, failed, errors }) => (
          <>
            <div className="card padded stack">
              <div className="row spread">
                <strong>
                  {formatCount(succeeded + failed)} of {formatCount(total)} done
                </strong>
                <span className="muted">
                  {formatCount(succeeded)} succeeded, {formatCount(failed)} failed
                </span>
              </div>
              <div
                className="progress"
                role="progressbar"
                aria-label="Merchants done"
                aria-valuemax={total}
                aria-valuenow={succeeded + failed}
              >
                <span className="success" style={{ flexGrow: succeeded }} />
                <span className="danger" style={{ flexGrow: failed }} />
                <span style={{ flexGrow: total - succeeded - failed }} />
              </div>
            </div>
            <Card
              title="Lines that failed"
              description={errors.length < failed && `The first ${formatCount(errors.length)}.`}
            >
              {errors.length === 0 ? (
                <Empty icon={CheckCircleIcon} title="No line has failed" />
              ) : (
                <Sliced rows={errors}>
                  {(rows) => (
                    <Table
                      label="Lines that failed"
                      columns={columns}
                      rows={rows}
                      rowKey={({ line }) => line}
                    />
                  )}
                </Sliced>
              )}
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
