// An instant model on the chat completions API: it looks up the order that it is asked about, then reports it.
import { listenForParent, sendEvents } from './listen.ts';

interface Completion {
  messages: { role: string; content: unknown }[];
  tools: { function: { name: string } }[];
}

let calls = 0;

listenForParent((body, _request, response) => {
  const { messages, tools } = JSON.parse(body) as Completion;
  const last = messages.at(-1)!;
  const said = JSON.stringify(last.content);
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    choices: [{ index: 0, delta, finish_reason }],
  });
  const usage = { choices: [], usage: { prompt_tokens: 10, completion_tokens: 5 } };
  if (last.role === 'tool') {
    const words = /Order \w+ of shop \w+\./.exec(said)![0].split(/(?= )/);
    return sendEvents(response, [...words.map((content) => chunk({ content })), chunk({}, 'stop'), usage]);
  }
  const call = {
    name: tools.find((tool) => tool.function.name.endsWith('get_order'))!.function.name,
    arguments: JSON.stringify({ order_id: /order (\w+)/.exec(said)![1] }),
  };
  const tool_calls = [{ index: 0, id: `call_${++calls}`, type: 'function', function: call }];
  return sendEvents(response, [chunk({ tool_calls }), chunk({}, 'tool_calls'), usage]);
});
