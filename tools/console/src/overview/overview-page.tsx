import { CheckCircleIcon, InboxIcon } from '@primer/octicons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { unwrap } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { approvals, liveIntervalMs, servers, unknowns, useMerged } from '../api/queries.ts';
import { api } from '../api/session.ts';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { everyHour, startOfLast } from './hours.ts';
import { Traffic } from './traffic.tsx';

const periods = [
  { name: '24 hours', count: 24, hours: undefined },
  { name: '3 days', count: 72, hours: '72' },
  { name: '7 days', count: 168, hours: '168' },
] as const;

const shownRows = 5;

export default function OverviewPage(): ReactNode {
  const search = useSearch({ from: '/' });
  const { count } = periods.find(({ hours }) => hours === search.hours) ?? periods[0];
  const stats = useQuery({
    queryKey: ['stats', count],
    refetchInterval: liveIntervalMs,
    placeholderData: keepPreviousData,
    async queryFn() {
      const fromMs = startOfLast(count, Date.now());
      const query = { from: new Date(fromMs).toISOString() };
      const { data } = await unwrap(api().GET('/api/v1/partner/stats/', { params: { query } }));
      return everyHour(fromMs, count, data);
    },
  });
  return (
    <Page
      title="Overview"
      description="How your merchants’ tools are doing, and what needs you."
      actions={
        <nav className="segments" aria-label="Period">
          {periods.map(({ name, hours }) => (
            <Link key={name} to="/" search={{ hours }} activeOptions={{ explicitUndefined: true }} replace>
              {name}
            </Link>
          ))}
        </nav>
      }
    >
      <Loaded query={stats}>{(hours) => <Traffic hours={hours} />}</Loaded>
      <div className="pair">
        <Waiting />
        <Broken />
      </div>
    </Page>
  );
}

function Waiting() {
  return (
    <Card title="Waiting for a person" actions={<Link to="/inbox">Open the inbox</Link>}>
      <Loaded query={useMerged(approvals, unknowns)}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty icon={InboxIcon} title="Nothing waits">
              No call needs approval, and no write is in doubt.
            </Empty>
          ) : (
            <ul className="digest">
              {rows
                .toSorted((one, other) => other.created_at.localeCompare(one.created_at))
                .slice(0, shownRows)
                .map(({ id, tool, tenant_ref: ref, status, created_at }) => (
                  <li key={id}>
                    <Link to="/log/$ref/$id" params={{ ref, id }}>
                      <code className="clip">{tool}</code>
                      <Status status={status} />
                      <span className="muted clip">{ref}</span>
                      <Time at={created_at} />
                    </Link>
                  </li>
                ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

function Broken() {
  const broken = useMerged(
    { ...servers('unauthorized'), limit: shownRows },
    { ...servers('unreachable'), limit: shownRows },
  );
  return (
    <Card
      title="Broken merchants"
      actions={
        <Link to="/servers" search={{ status: broken.data?.rows[0]?.status }}>
          See all servers
        </Link>
      }
    >
      <Loaded query={broken}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty icon={CheckCircleIcon} title="No server is broken">
              One that refuses its token or stops answering shows up here.
            </Empty>
          ) : (
            <ul className="digest">
              {rows
                .toSorted((one, other) => other.status_changed_at.localeCompare(one.status_changed_at))
                .slice(0, shownRows)
                .map(({ id, tenant_ref: ref, label, status, status_detail, status_changed_at }) => (
                  <li key={id}>
                    <Link to="/tenants/$ref" params={{ ref }}>
                      <strong className="clip">
                        {ref} <span className="muted">· {label}</span>
                      </strong>
                      <Status status={status} />
                      <span className="muted">{status_detail}</span>
                      <Time at={status_changed_at} />
                    </Link>
                  </li>
                ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
