import { useQuery } from '@tanstack/react-query';
import type { Schemas } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { turnAt } from '../api/queries.ts';

/** What made the assistant call the tool. */
export function ShopperMessage({ invocation }: { invocation: Schemas['Invocation'] }): ReactNode {
  const { tenant_ref: ref, session_id: id, turn_id } = invocation;
  const turn = useQuery({ ...turnAt({ ref, id: id!, turn_id: turn_id! }), enabled: Boolean(id && turn_id) });
  if (!turn.isEnabled) return <span className="muted">A direct call, outside any conversation.</span>;
  if (turn.data) return <q>{turn.data.message}</q>;
  return <span className="muted">{turn.error ? 'The conversation could not be read.' : 'Loading…'}</span>;
}
