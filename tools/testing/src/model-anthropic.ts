// Anthropic's Messages API, with thinking on.
import { badPropertyKeys, type Schema, thoughtSignature, type WireFormat } from './model-wire.ts';

interface Block {
  type: string;
  text?: string;
  id?: string;
  tool_use_id?: string;
  signature?: string;
  content?: string | Block[];
  source?: { media_type: string };
}

interface Body {
  model: string;
  system?: Block[];
  tools?: { name: string; description: string; input_schema: Schema }[];
  messages: { role: 'user' | 'assistant'; content: Block[] }[];
}

const textOf = (content: Block['content'] = []) =>
  typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('');

const start = (index: number, content_block: object) => ({
  type: 'content_block_start',
  index,
  content_block,
});
const add = (index: number, delta: object) => ({ type: 'content_block_delta', index, delta });
const stop = (index: number) => ({ type: 'content_block_stop', index });

export const anthropicMessages: WireFormat<Body> = {
  path: /\/messages$/,
  keyHeader: 'x-api-key',
  read: ({ model, system, tools = [], messages }) => ({
    model,
    system: textOf(system),
    tools: tools.map(({ name, description, input_schema }) => ({
      name,
      description,
      parameters: input_schema,
    })),
    messages: messages.flatMap(({ role, content }) =>
      content.flatMap((block): { role: typeof role | 'tool'; text: string }[] => {
        if (block.type === 'tool_result') return [{ role: 'tool', text: textOf(block.content) }];
        return block.type === 'text' ? [{ role, text: block.text! }] : [];
      }),
    ),
  }),
  *complaints(body) {
    const { tools = [], messages } = body;
    yield* badPropertyKeys(
      tools.map((tool) => tool.input_schema),
      /^[a-zA-Z0-9_.-]{1,64}$/,
    );
    if (JSON.stringify(body).split('"cache_control"').length > 5) yield 'more than four cache breakpoints';
    const blocks = messages.flatMap(({ content }) => content);
    if (blocks.some(({ type, text }) => type === 'text' && !text?.trim())) yield 'an empty text block';
    const ids = blocks.flatMap(({ id }) => id ?? []);
    if (new Set(ids).size < ids.length || !ids.every((id) => /^[\w-]+$/.test(id))) yield 'a bad tool_use id';
    for (const [index, { content }] of messages.entries()) {
      const uses = content.filter(({ type }) => type === 'tool_use');
      const answers = messages[index + 1]?.content.slice(0, uses.length).map((block) => block.tool_use_id);
      if (!uses.every(({ id }) => answers?.includes(id))) yield 'a tool_use has no tool_result';
      if (uses.length > 0 && index === messages.length - 2 && content[0]?.signature !== thoughtSignature) {
        yield 'the thinking block did not come back';
      }
    }
  },
  opening: () => [
    { type: 'message_start', message: { id: 'msg_1', role: 'assistant', usage: { input_tokens: 10 } } },
    start(0, { type: 'thinking', thinking: '' }),
    add(0, { type: 'thinking_delta', thinking: 'Let me think.' }),
    add(0, { type: 'signature_delta', signature: thoughtSignature }),
    stop(0),
    start(1, { type: 'text', text: '' }),
  ],
  text: (text) => [add(1, { type: 'text_delta', text })],
  closing: (calls) => [
    stop(1),
    ...calls.flatMap(({ id, name, arguments: partial_json }, index) => [
      start(index + 2, { type: 'tool_use', id, name, input: {} }),
      add(index + 2, { type: 'input_json_delta', partial_json }),
      stop(index + 2),
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 5 },
    },
    { type: 'message_stop' },
  ],
};
