import { type StreamWording, streamTurn } from '../http/event-stream.ts';
import type { Call, Media } from '../http/route.ts';

export const uiMessageStream: Media = {
  'text/event-stream': {
    type: 'string',
    description: 'An AI SDK UI message stream. `X-Turn-Id` and `X-Session-Id` name the turn.',
  },
};

const wording: StreamWording = {
  headers: { 'x-vercel-ai-ui-message-stream': 'v1' },
  events: ({ chunks_json }) => chunks_json,
  failure: ({ message }) => JSON.stringify({ type: 'error', errorText: message }),
};

export function sendUiMessageStream(
  call: Call,
  { id, session_id }: { id: string; session_id: string },
): Promise<void> {
  return streamTurn(
    call,
    { ...call.scope, session_id, turn_id: id, acting_user_id: call.principal.userId },
    wording,
  );
}
