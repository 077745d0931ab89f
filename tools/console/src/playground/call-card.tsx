import { ChevronRightIcon } from '@primer/octicons-react';
import { Link } from '@tanstack/react-router';
import type { Schemas } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { Decision } from '../invocations/decision.tsx';
import { Exchange } from '../invocations/exchange.tsx';
import { counted, formatDuration } from '../ui/format.ts';
import { Status } from '../ui/status.tsx';

export function CallCard({ invocation }: { invocation: Schemas['Invocation'] }): ReactNode {
  const { id, tenant_ref: ref, tool, status, duration_ms, attempts } = invocation;
  return (
    <details className="card call" open>
      <summary>
        <ChevronRightIcon size={14} />
        <code className="tool-name clip">{tool}</code>
        {duration_ms !== null && <span className="muted">{formatDuration(duration_ms)}</span>}
        <Status status={status} />
      </summary>
      <div className="stack tight">
        <Exchange invocation={invocation} />
        <small className="dotted">
          {attempts > 1 && <span>{counted(attempts, 'attempt')}</span>}
          <Link to="/log/$ref/$id" params={{ ref, id }}>
            Open in the log
          </Link>
        </small>
      </div>
      <Decision invocation={invocation} />
    </details>
  );
}
