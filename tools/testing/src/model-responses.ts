// OpenAI's Responses API, with a reasoning model whose items are not stored.
import { type OfferedTool, subschemas, thoughtSignature, type WireFormat } from './model-wire.ts';

type Content = string | { text?: string }[];

interface Item {
  type?: string;
  role?: 'system' | 'developer' | 'user' | 'assistant';
  content?: Content;
  output?: Content;
  call_id?: string;
  encrypted_content?: string;
}

interface Body {
  model: string;
  store?: boolean;
  tools?: (OfferedTool & { strict?: boolean })[];
  input: Item[];
}

const textOf = (content: Content = []) =>
  typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('');

const added = (output_index: number, item: object) => ({
  type: 'response.output_item.added',
  output_index,
  item,
});
const done = (output_index: number, item: object) => ({
  type: 'response.output_item.done',
  output_index,
  item,
});
const reasoning = { type: 'reasoning', id: 'rs_1', encrypted_content: thoughtSignature };
const message = { type: 'message', id: 'msg_1' };

export const openaiResponses: WireFormat<Body> = {
  path: /\/responses$/,
  keyHeader: 'authorization',
  read: ({ model, tools = [], input }) => ({
    model,
    system: textOf(input.find(({ role }) => role === 'system' || role === 'developer')?.content),
    tools,
    messages: input.flatMap(
      ({ role, content, output }): { role: 'user' | 'assistant' | 'tool'; text: string }[] => {
        if (output !== undefined) return [{ role: 'tool', text: textOf(output) }];
        return role === 'user' || role === 'assistant' ? [{ role, text: textOf(content) }] : [];
      },
    ),
  }),
  *complaints({ store, tools = [], input }) {
    if (tools.some(({ strict }) => strict !== false)) yield 'a schema would be made strict';
    for (const { pattern, patternProperties = {} } of tools.flatMap((tool) => [
      ...subschemas(tool.parameters),
    ])) {
      const patterns = [pattern, ...Object.keys(patternProperties as object)];
      if (/\(\?<?[=!]|\\p\{/i.test(patterns.join())) yield 'a pattern has a lookaround or a Unicode property';
    }
    if (store === false && input.some(({ type }) => type === 'item_reference')) yield 'an item is not stored';
    const ids = (wanted: string) => input.filter(({ type }) => type === wanted).map((item) => item.call_id);
    const [calls, outputs] = [ids('function_call'), ids('function_call_output')];
    if (!calls.every((id) => outputs.includes(id))) yield 'a function call has no output';
    if (calls.length > 0 && !input.some((item) => item.encrypted_content === thoughtSignature)) {
      yield 'a function call came without its reasoning item';
    }
  },
  opening: () => [
    { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'scripted' } },
    added(0, reasoning),
    done(0, reasoning),
    added(1, message),
  ],
  text: (delta) => [{ type: 'response.output_text.delta', item_id: message.id, output_index: 1, delta }],
  closing: (calls) => [
    done(1, message),
    ...calls.flatMap(({ id, ...call }, index) => {
      const item = { type: 'function_call', id: `fc_${id}`, call_id: id, ...call };
      return [
        added(index + 2, { ...item, arguments: '' }),
        done(index + 2, { ...item, status: 'completed' }),
      ];
    }),
    { type: 'response.completed', response: { usage: { input_tokens: 10, output_tokens: 5 } } },
  ],
};
