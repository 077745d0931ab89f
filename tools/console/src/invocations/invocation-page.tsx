import { Link, useParams } from '@tanstack/react-router';
import type { Schemas } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { useInvocation } from '../api/queries.ts';
import { Copyable } from '../ui/copy.tsx';
import { formatDuration, formatMoment, sentenceCase } from '../ui/format.ts';
import { Card, Facts, Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Time } from '../ui/time.tsx';
import { Decision } from './decision.tsx';
import { Exchange } from './exchange.tsx';
import { originOf } from './origin.tsx';

export default function InvocationPage(): ReactNode {
  const path = useParams({ from: '/log/$ref/$id' });
  const query = useInvocation(path);
  const tool = query.data?.tool;
  return (
    <Page
      title={tool ?? 'Invocation'}
      parent={<Link to="/log">Log</Link>}
      badge={query.data && <Status status={query.data.status} />}
      description={<Copyable text={path.id} what="invocation id" />}
      actions={
        tool && (
          <Link to="/log" search={{ tool }} className="button">
            All calls of this tool
          </Link>
        )
      }
    >
      <Loaded query={query}>{(invocation) => <Details invocation={invocation} />}</Loaded>
    </Page>
  );
}

function Details({ invocation }: { invocation: Schemas['Invocation'] }) {
  const { status, result, duration_ms, expires_at, turn_id } = invocation;
  return (
    <div className="with-aside">
      <Card title="Call">
        <div className="padded stack tight">
          <Exchange invocation={invocation} />
          {status === 'succeeded' && !result && (
            <p className="muted">
              No result is stored. A direct read keeps only its arguments, and a call settled by hand has
              none.
            </p>
          )}
        </div>
        <Decision invocation={invocation} />
      </Card>
      <Card title="Details">
        <div className="padded">
          <Facts
            facts={{
              ...originOf(invocation),
              When: formatMoment(invocation.created_at),
              Duration: duration_ms === null ? null : formatDuration(duration_ms),
              Attempts: invocation.attempts,
              Retry: sentenceCase(invocation.retry),
              Expires: expires_at && <Time at={expires_at} />,
              Note: invocation.note,
              Turn: turn_id && <Copyable text={turn_id} what="turn id" />,
            }}
          />
        </div>
      </Card>
    </div>
  );
}
