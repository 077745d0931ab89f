import './no-eval.ts';
import { unwrap } from '@toolyard/partner-client';
import {
  isToolUIPart,
  parseJsonEventStream,
  readUIMessageStream,
  type UIMessageChunk,
  uiMessageChunkSchema,
} from 'ai';
import type { TurnPath } from '../api/queries.ts';
import { api } from '../api/session.ts';

interface Progress {
  /** What the assistant has written since its last tool call. */
  text: string;
  /** Changes whenever a tool call begins or ends. */
  calls: string;
}

/** Follows a turn from its start until it ends or waits. */
export async function* followTurn(path: TurnPath, signal: AbortSignal): AsyncGenerator<Progress> {
  const body = await unwrap(
    api().GET('/api/v1/partner/tenants/{ref}/sessions/{id}/turns/{turn_id}/stream/', {
      params: { path },
      parseAs: 'stream',
      signal,
    }),
  );
  const stream = parseJsonEventStream({
    stream: body!,
    schema: uiMessageChunkSchema,
  }).pipeThrough<UIMessageChunk>(
    new TransformStream({
      transform: (parsed, out) => (parsed.success ? out.enqueue(parsed.value) : out.error(parsed.error)),
    }),
  );
  for await (const { parts } of readUIMessageStream({ stream })) {
    const written = parts.slice(parts.findLastIndex(isToolUIPart) + 1);
    yield {
      text: written.map((part) => (part.type === 'text' ? part.text : '')).join(''),
      calls: parts
        .filter(isToolUIPart)
        .map(({ state }) => state)
        .join(),
    };
  }
}
