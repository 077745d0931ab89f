import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { turnAt, type TurnPath } from '../api/queries.ts';
import { api } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { counted } from '../ui/format.ts';
import { Failure, Notice } from '../ui/states.tsx';
import { CallCard } from './call-card.tsx';

type Turn = Schemas['Turn'];

const isWorking = ({ status }: Turn) => status === 'queued' || status === 'running';
const isOpen = (turn: Turn) => isWorking(turn) || turn.status === 'waiting';

/** The reply as it is written. Calls are shown from the stored turn, which has their time and their exact digits. */
function useStreamedText(path: TurnPath, working: boolean) {
  const queryClient = useQueryClient();
  const [text, setText] = useState('');
  useEffect(() => {
    if (!working) return;
    const stop = new AbortController();
    const reread = () => void queryClient.invalidateQueries({ queryKey: turnAt(path).queryKey });
    async function follow() {
      const { followTurn } = await import('./turn-stream.ts');
      let calls = '';
      for await (const progress of followTurn(path, stop.signal)) {
        setText(progress.text);
        if (progress.calls !== calls) reread();
        calls = progress.calls;
      }
    }
    // A broken stream loses nothing: the turn is also polled while it is open.
    follow().then(reread, reread);
    return () => stop.abort();
  }, [path, working, queryClient]);
  return text;
}

export function TurnView({ tenantRef: ref, accepted }: { tenantRef: string; accepted: Turn }): ReactNode {
  const path = useMemo(() => ({ ref, id: accepted.session_id, turn_id: accepted.id }), [ref, accepted]);
  const { data: turn = accepted, error } = useQuery({
    ...turnAt(path),
    refetchInterval: ({ state }) => isOpen(state.data ?? accepted) && 1500,
  });
  const streamed = useStreamedText(path, isWorking(turn));
  const cancel = useMutation({
    mutationFn: () =>
      unwrap(
        api().POST('/api/v1/partner/tenants/{ref}/sessions/{id}/turns/{turn_id}/cancel/', {
          params: { path },
        }),
      ),
  });
  const reply = turn.reply ?? streamed;
  return (
    <div className="turn">
      <p className="said">{turn.message}</p>
      {turn.invocations.map((invocation) => (
        <CallCard key={invocation.id} invocation={invocation} />
      ))}
      {reply && <p className="reply">{reply}</p>}
      {turn.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {turn.error && (
        <Notice tone="danger">
          {turn.error.detail} <code>{turn.error.code}</code>
        </Notice>
      )}
      <Failure error={error} />
      {isOpen(turn) ? (
        <div className="row muted">
          {isWorking(turn) && <span className="spinner" />}
          {isWorking(turn) ? 'Working…' : 'The assistant goes on once this is decided.'}
          <Button variant="quiet" busy={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel turn
          </Button>
        </div>
      ) : (
        <small className="dotted">
          {turn.status === 'cancelled' && <span>Cancelled</span>}
          <span>Model: {turn.model}</span>
          {turn.usage.total_tokens > 0 && <span>{counted(turn.usage.total_tokens, 'token')}</span>}
        </small>
      )}
    </div>
  );
}
