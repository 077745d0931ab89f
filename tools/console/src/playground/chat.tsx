import { ArrowUpIcon, CommentDiscussionIcon, PlusIcon } from '@primer/octicons-react';
import { skipToken, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import { type ReactNode, useState } from 'react';
import { useMe } from '../api/queries.ts';
import { api } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { Empty, Failure } from '../ui/states.tsx';
import { Catalog } from './catalog.tsx';
import { TurnView } from './turn-view.tsx';

type Turn = Schemas['Turn'];

async function openSession(ref: string, user_id: string) {
  const session = await unwrap(
    api().POST('/api/v1/partner/tenants/{ref}/sessions/', { params: { path: { ref } }, body: { user_id } }),
  );
  return session.id;
}

export function Chat({ tenantRef: ref, shopper }: { tenantRef: string; shopper: string }): ReactNode {
  // Kept in the cache, so that a chat survives a visit to the inbox and ends with the sign-in.
  // A turn may be accepted after the next partner has signed in, so the key names its own.
  const queryKey = ['chat', useMe().data?.id, ref, shopper];
  const queryClient = useQueryClient();
  const { data: turns = [] } = useQuery<Turn[]>({ queryKey, queryFn: skipToken, gcTime: Infinity });
  const [draft, setDraft] = useState('');

  const send = useMutation({
    meta: { showsFailure: true, skipsRefetch: true },
    async mutationFn(message: string) {
      const path = { ref, id: turns[0]?.session_id ?? (await openSession(ref, shopper)) };
      const body = { message, wait: false };
      const turn = await unwrap(
        api().POST('/api/v1/partner/tenants/{ref}/sessions/{id}/turns/', { params: { path }, body }),
      );
      queryClient.setQueryData(queryKey, [...turns, turn]);
    },
    onError: (_error, message) => setDraft((typed) => typed || message),
  });

  function submit() {
    if (!draft.trim() || send.isPending) return;
    send.mutate(draft.trim());
    setDraft('');
  }

  return (
    <div className="with-aside">
      <section className="card chat" aria-label="Chat">
        <div className="transcript" role="log" aria-label="Conversation" tabIndex={0}>
          {turns.length === 0 ? (
            <Empty icon={CommentDiscussionIcon} title="Ask what a shopper would ask">
              Try “Search products for kettle”. Each tool call is shown with its arguments, result and time.
            </Empty>
          ) : (
            <div>
              {turns.map((turn) => (
                <TurnView key={turn.id} tenantRef={ref} accepted={turn} />
              ))}
            </div>
          )}
        </div>
        <Failure error={send.error} />
        <form
          className="composer"
          onSubmit={(event) => {
            event.preventDefault();
            submit();
          }}
        >
          <textarea
            aria-label="Message"
            placeholder="Write a message…"
            rows={1}
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
              event.preventDefault();
              submit();
            }}
          />
          {turns.length > 0 && (
            <Button
              variant="quiet"
              icon={PlusIcon}
              aria-label="New chat"
              onClick={() => queryClient.setQueryData(queryKey, [])}
            />
          )}
          <Button
            type="submit"
            variant="primary"
            icon={ArrowUpIcon}
            aria-label="Send"
            busy={send.isPending}
          />
        </form>
      </section>
      <Catalog tenantRef={ref} />
    </div>
  );
}
