// Mends the tool calls in a Chat Completions stream, where the AI SDK would refuse or merge what real servers send.
import { parseJson, stringifyJson } from '@toolyard/json';

interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
}

interface Chunk {
  choices?: { delta?: { tool_calls?: CallDelta[] | null } }[];
}

// Inside a JSON string these quotes would be escaped, so a reply's text never matches.
const eventWithCalls = /^data:(.*"tool_calls"\s*:\s*\[.*)$/s;

export async function* mendToolCalls(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const mendLine = createLineMender();
  let unfinished: Uint8Array[] = [];
  for await (const bytes of body) {
    const end = bytes.lastIndexOf(0x0a) + 1;
    if (end > 0) {
      const lines = Buffer.concat([...unfinished, bytes.subarray(0, end)]);
      unfinished = [];
      yield lines.includes('"tool_calls"')
        ? Buffer.from(lines.toString().split('\n').map(mendLine).join('\n'))
        : lines;
    }
    unfinished.push(bytes.subarray(end));
  }
  yield Buffer.concat(unfinished);
}

function createLineMender(): (line: string) => string {
  const ids = new Set<string>();
  /** By the server's index, the one that its latest call has been given. */
  const indexes = new Map<CallDelta['index'], number>();
  let count = 0;

  function mend(delta: CallDelta) {
    const { index, id, function: call = {} } = delta;
    // llama.cpp can send arguments as an object.
    if (call.arguments && typeof call.arguments === 'object') call.arguments = stringifyJson(call.arguments);
    // Ollama gives every call the index 0, so a new id is what starts a call.
    const opens = Boolean(call.name) && /^\s*(\{|$)/.test((call.arguments as string | null) ?? '');
    if (!indexes.has(index) || (opens && id && !ids.has(id))) indexes.set(index, count++);
    if (id) ids.add(id);
    // With no index, the AI SDK goes by the id itself.
    if (typeof index === 'number') delta.index = indexes.get(index);
  }

  return (line) => {
    const json = eventWithCalls.exec(line)?.[1];
    if (!json) return line;
    const chunk = parseJson(json) as Chunk;
    chunk.choices?.flatMap(({ delta }) => delta?.tool_calls ?? []).forEach(mend);
    return `data: ${stringifyJson(chunk)}`;
  };
}
