import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { Schemas } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { turnAt } from '../api/queries.ts';

/** The facts of whom a call was for, and what made the assistant call it. */
export function originOf(invocation: Schemas['Invocation']): Record<string, ReactNode> {
  const ref = invocation.tenant_ref;
  return {
    Tenant: (
      <Link to="/tenants/$ref" params={{ ref }}>
        {ref}
      </Link>
    ),
    Shopper: invocation.user_id,
    Asked: <ShopperMessage invocation={invocation} />,
  };
}

function ShopperMessage({ invocation }: { invocation: Schemas['Invocation'] }) {
  const { tenant_ref: ref, session_id: id, turn_id } = invocation;
  const turn = useQuery({ ...turnAt({ ref, id: id!, turn_id: turn_id! }), enabled: Boolean(id && turn_id) });
  if (!turn.isEnabled) return <span className="muted">A direct call, outside any conversation.</span>;
  if (turn.data) return <q>{turn.data.message}</q>;
  return <span className="muted">{turn.error ? 'The conversation could not be read.' : 'Loading…'}</span>;
}
