import type { ChatMessage } from '@toolyard/contracts';
import { clearable } from '@toolyard/resources';
import { invalidRequest } from '@toolyard/service-error';
import { type Static, Type } from 'typebox';
import { optional, text } from '../routes/fields.ts';

const words = text('What was said.', 'Where is my order?');

export const messageSchema = Type.Object({
  role: Type.Enum(['user', 'assistant', 'system', 'developer', 'tool', 'function'], { type: 'string' }),
  content: clearable(
    Type.Union([
      words,
      Type.Array(Type.Object({ type: text('Only text is taken.', 'text'), text: optional(words) })),
    ]),
  ),
});

/** Keeps what was said. A client's own tool calls and their results mean nothing here, where tools run on the server. */
export function toChatMessages(messages: Static<typeof messageSchema>[]): ChatMessage[] {
  return messages.flatMap(({ role, content }, index) => {
    if (role === 'tool' || role === 'function') return [];
    const parts = Array.isArray(content) ? content : [{ type: 'text', text: content }];
    if (role === 'user' && parts.some(({ type }) => type !== 'text')) {
      throw invalidRequest(`messages.${index}.content`, 'must be text only');
    }
    const said = parts.flatMap((part) => part.text || []).join('\n');
    return said || role === 'user' ? [{ role: role === 'developer' ? 'system' : role, text: said }] : [];
  });
}
