// A turn as OpenAI's chat completions word it: one assistant message, whatever the turn did on the way.
import type { Turn } from '@toolyard/contracts';
import { ServiceError } from '@toolyard/service-error';
import type { StreamWording } from '../http/event-stream.ts';

export const errorFields = ({ status, code, message }: ServiceError): object => ({
  error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', code, param: null },
});

export function failureOf({ status, error }: Turn): ServiceError | undefined {
  if (status !== 'failed' && status !== 'cancelled') return undefined;
  return new ServiceError(502, error?.code ?? 'turn_cancelled', error?.detail ?? 'The turn was cancelled.');
}

const heading = (turn: Turn, model: string, object: string) => ({
  id: `chatcmpl-${turn.id}`,
  object,
  created: Math.floor(turn.created_at!.getTime() / 1000),
  model,
});

const usageOf = ({ usage }: Turn) => ({
  prompt_tokens: usage?.input_tokens ?? 0,
  completion_tokens: usage?.output_tokens ?? 0,
  total_tokens: usage?.total_tokens ?? 0,
});

export function toCompletion(turn: Turn, model: string): object {
  const message = { role: 'assistant', content: turn.reply ?? '', refusal: null };
  return {
    ...heading(turn, model, 'chat.completion'),
    choices: [{ index: 0, message, logprobs: null, finish_reason: 'stop' }],
    usage: usageOf(turn),
  };
}

export function completionChunks(accepted: Turn, model: string, includeUsage: boolean): StreamWording {
  const head = heading(accepted, model, 'chat.completion.chunk');
  const chunk = (delta: object, finish_reason: 'stop' | null = null) =>
    JSON.stringify({ ...head, choices: [{ index: 0, delta, logprobs: null, finish_reason }] });
  const failure = (error: ServiceError) => JSON.stringify(errorFields(error));
  let hasBegun = false;
  let hasSpoken = false;
  /** Parts the texts of two steps. */
  let gap = '';

  function ending(turn: Turn) {
    const error = failureOf(turn);
    if (error) return [failure(error)];
    const stop = chunk({}, 'stop');
    return includeUsage ? [stop, JSON.stringify({ ...head, choices: [], usage: usageOf(turn) })] : [stop];
  }

  return {
    failure,
    events({ chunks_json, turn }) {
      const events = hasBegun ? [] : [chunk({ role: 'assistant', content: '' })];
      hasBegun = true;
      for (const json of chunks_json) {
        const { type, delta } = JSON.parse(json) as { type: string; delta?: string };
        if (type === 'text-start') gap = '\n\n';
        if (type !== 'text-delta' || !delta) continue;
        events.push(chunk({ content: hasSpoken ? gap + delta : delta }));
        hasSpoken = true;
        gap = '';
      }
      return turn ? [...events, ...ending(turn)] : events;
    },
  };
}
