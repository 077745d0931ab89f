// Chat Completions, as OpenAI-compatible servers speak it, with llama.cpp's and Mistral's rules.
import { type OfferedTool, subschemas, type WireFormat } from './model-wire.ts';

interface Body {
  model: string;
  tools?: { function: OfferedTool }[];
  messages: {
    role: 'system' | 'user' | 'assistant' | 'tool';
    content: string | null;
    tool_calls?: { id: string }[];
    tool_call_id?: string;
  }[];
}

const chunk = (delta: object, finish_reason?: string) => ({ choices: [{ index: 0, delta, finish_reason }] });

export const chatCompletions: WireFormat<Body> = {
  path: /\/chat\/completions$/,
  keyHeader: 'authorization',
  read: ({ model, tools = [], messages }) => ({
    model,
    system: messages.find(({ role }) => role === 'system')?.content ?? '',
    tools: tools.map((tool) => tool.function),
    messages: messages.flatMap(({ role, content }) =>
      role === 'system' ? [] : { role, text: content ?? '' },
    ),
  }),
  *complaints({ tools = [], messages }) {
    for (const { pattern } of tools.flatMap((tool) => [...subschemas(tool.function.parameters)])) {
      if (typeof pattern !== 'string') continue;
      if (!/^\^.*\$$/.test(pattern) || /\(\?[=!<]/.test(pattern))
        yield `no grammar for the pattern ${pattern}`;
    }
    for (const [index, { role, content, tool_calls: calls = [] }] of messages.entries()) {
      const answers = messages.slice(index + 1, index + 1 + calls.length).map((next) => next.tool_call_id);
      if (!calls.every(({ id }) => answers.includes(id))) yield 'a tool call has no result';
      if (role === 'tool' && typeof content !== 'string') yield 'a tool message is not text';
      if (role === 'user' && /user|tool/.test(messages[index - 1]?.role ?? ''))
        yield 'roles do not alternate';
    }
  },
  opening: () => [],
  text: (content) => [chunk({ role: 'assistant', content })],
  closing: (calls) => [
    ...calls.map(({ id, ...call }, index) =>
      chunk({ tool_calls: [{ index, id, type: 'function', function: call }] }),
    ),
    {
      ...chunk({}, calls.length > 0 ? 'tool_calls' : 'stop'),
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    },
  ],
};
