// A deterministic stand-in for a model: it picks one tool by matching words, then reads the result out.
import type {
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
} from '@ai-sdk/provider';
import { turnTools } from '@toolyard/builtin-tools';
import { isJsonObject, type Json, parseJson } from '@toolyard/json';
import { notices } from '../prompts/notices.ts';
import type { Provider } from './providers.ts';

type Tool = LanguageModelV3FunctionTool;

interface Schema {
  type?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
}

const disclaimer = '[dev: not a language model]';
const maxReplyLength = 300;
const fillers = new Set(
  'a an and any are at can could do for from have how i in is it me my of on one please s the this to what with you'.split(
    ' ',
  ),
);

export const devModel: Provider = async (_modelId, { prompt, tools = [] }) => {
  const last = prompt.at(-1)!;
  const usable = tools.filter((tool): tool is Tool => tool.type === 'function');
  return { stream: last.role === 'tool' ? say(report(last)) : act(messageOf(last), usable) };
};

function messageOf({ content }: LanguageModelV3Message): string {
  const [part] = content;
  return typeof part === 'object' && part.type === 'text'
    ? part.text.split('</task_result>').at(-1)!.trim()
    : '';
}

function act(message: string, tools: Tool[]): LanguageModelV3StreamPart[] {
  const asked = new Set(wordsIn(message));
  const [best] = tools
    .filter(({ name }) => name === 'create_task' || !turnTools.chat.get(name))
    .map((tool) => ({ tool, score: score(tool, asked) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  if (!best) return say("No tool matches those words. Try the words in a tool's name.");

  const { name, inputSchema } = best.tool;
  const input = fillArguments(best.tool, message);
  const missing = (inputSchema as Schema).required?.filter((key) => !(key in input)) ?? [];
  if (missing.length > 0) return say(`To ${spoken(name)} I need: ${missing.map(spoken).join(', ')}.`);
  return [
    { type: 'tool-call', toolCallId: 'dev', toolName: name, input: JSON.stringify(input) },
    finish('tool-calls'),
  ];
}

/** A word of the name counts most. Without one, it takes two words of the description. */
function score({ name, description = '' }: Tool, asked: Set<string>): number {
  const matches = (text: string) => new Set(wordsIn(text).filter((word) => asked.has(word))).size;
  const [inName, inDescription] = [matches(spoken(name)), matches(description)];
  return inName > 0 || inDescription > 1 ? 3 * inName + inDescription : 0;
}

/** Numbers go to numeric properties, then quotes and codes to text ones, and the other words to the next of those. */
function fillArguments({ name, inputSchema }: Tool, message: string): Record<string, string | number> {
  const named = new Set(wordsIn(spoken(name)));
  const tokens = (message.match(/"[^"]+"|[\p{L}\p{N}](?:[\p{L}\p{N}_./:+@-]*[\p{L}\p{N}])?/gu) ?? []).filter(
    (token) => token.startsWith('"') || wordsIn(token).some((word) => !named.has(word)),
  );
  const take = (test: (token: string) => boolean) => {
    const index = tokens.findIndex(test);
    return index < 0 ? undefined : tokens.splice(index, 1)[0]!.replaceAll('"', '');
  };
  const { properties = {}, required = [] } = inputSchema as Schema;
  const schemas = Object.entries(properties).sort(
    ([a], [b]) => Number(required.includes(b)) - Number(required.includes(a)),
  );
  const input: Record<string, string | number> = {};
  for (const [key, { type, enum: choices }] of schemas) {
    const isNumeric = type === 'integer' || type === 'number';
    const token = take((each) =>
      isNumeric ? /^\d{1,15}(\.\d+)?$/.test(each) : choices?.includes(each) === true,
    );
    if (token !== undefined) input[key] = isNumeric ? Number(token) : token;
  }
  for (const [index, [key, { type, enum: choices }]] of schemas.entries()) {
    if (type !== 'string' || choices) continue;
    const wantsWords = required.includes(key) || index === 0;
    const value = take((each) => /["\d/@]/.test(each)) ?? (wantsWords ? tokens.splice(0).join(' ') : '');
    if (value) input[key] = value;
  }
  return input;
}

function report({ content }: LanguageModelV3Message & { role: 'tool' }): string {
  const [part] = content;
  if (part?.type !== 'tool-result' || !('value' in part.output)) return 'Done.';
  const text = part.output.value as string;
  const action = spoken(part.toolName).replace(/^./, (letter) => letter.toUpperCase());
  if (text === notices.unknownOutcome || text === notices.repeatInDoubt) {
    return `${action} could not be confirmed. It may have happened, so I will not repeat it.`;
  }
  if (text.startsWith(notices.denied)) return `${action} was denied.`;
  const data = /<tool_result[^>]*>\n(.*)\n<\/tool_result>/s.exec(text)?.[1] ?? text;
  const line = readable(data).replace(/\s+/g, ' ');
  const short = line.length > maxReplyLength ? `${line.slice(0, maxReplyLength).toWellFormed()}…` : line;
  return `${action}${part.output.type === 'error-text' ? ' failed' : ''}: ${short.replace(/(?<![.!?…])$/, '.')}`;
}

function readable(data: string): string {
  try {
    return spell(parseJson(data));
  } catch {
    return data;
  }
}

function spell(value: Json): string {
  if (Array.isArray(value)) return value.map(spell).join('; ') || 'none';
  if (!isJsonObject(value)) return String(value);
  const entries = Object.entries(value).filter(([, member]) => member !== null);
  if (entries.length === 1 && typeof entries[0]![1] === 'object') return spell(entries[0]![1]);
  return entries.map(([key, member]) => `${spoken(key)} ${spell(member)}`).join(', ');
}

/** `shop__getOrder` becomes "get order". */
function spoken(name: string): string {
  return name
    .split('__')
    .at(-1)!
    .replace(/(?<=[a-z])(?=[A-Z])|[_-]+/g, ' ')
    .toLowerCase();
}

function wordsIn(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !fillers.has(word)).map((word) => word.replace(/(?<=..)s$/, ''));
}

function say(reply: string): LanguageModelV3StreamPart[] {
  const words = `${reply} ${disclaimer}`.split(/(?= )/);
  return [...words.map((delta) => ({ type: 'text-delta' as const, id: 'reply', delta })), finish('stop')];
}

function finish(reason: 'stop' | 'tool-calls'): LanguageModelV3StreamPart {
  return {
    type: 'finish',
    finishReason: { unified: reason, raw: reason },
    usage: {
      inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: 0, text: 0, reasoning: 0 },
    },
  };
}
