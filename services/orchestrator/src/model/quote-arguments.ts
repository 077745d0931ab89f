import { parseJson, stringifyJson } from '@toolyard/json';

interface Chunk {
  choices?: { delta?: { tool_calls?: { function?: { arguments?: unknown } }[] } }[];
}

// Inside a JSON string these quotes would be escaped, so nothing that a model writes can match.
const eventWithObject = /^data:(.*"arguments"\s*:\s*\{.*)$/s;

/** llama.cpp can send a call's arguments as an object, and the AI SDK takes only their text. */
export async function* quoteArguments(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let unfinished: Uint8Array[] = [];
  for await (const bytes of body) {
    const end = bytes.lastIndexOf(0x0a) + 1;
    if (end > 0) {
      yield mendLines(Buffer.concat([...unfinished, bytes.subarray(0, end)]));
      unfinished = [];
    }
    unfinished.push(bytes.subarray(end));
  }
  yield Buffer.concat(unfinished);
}

function mendLines(lines: Buffer): Buffer {
  if (!lines.includes('"arguments"')) return lines;
  return Buffer.from(lines.toString().split('\n').map(mendLine).join('\n'));
}

function mendLine(line: string): string {
  const json = eventWithObject.exec(line)?.[1];
  if (!json) return line;
  const chunk = parseJson(json) as Chunk;
  for (const { function: call } of chunk.choices?.flatMap(({ delta }) => delta?.tool_calls ?? []) ?? []) {
    if (call?.arguments && typeof call.arguments === 'object') call.arguments = stringifyJson(call.arguments);
  }
  return `data: ${stringifyJson(chunk)}`;
}
