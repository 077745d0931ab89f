import type { LanguageModelV3Prompt } from '@ai-sdk/provider';
import { Answer } from '../src/model/answer.ts';
import { devModel } from '../src/model/dev-model.ts';

type Tools = { name: string; description: string; parameters: object }[];

/** The call that the `dev` model makes for a message or, given that call's result, its reply. */
export async function askDevModel(message: string, offered: Tools, result?: string) {
  const tools = offered.map(({ parameters, ...tool }) => ({
    ...tool,
    type: 'function' as const,
    inputSchema: parameters,
  }));
  async function ask(prompt: LanguageModelV3Prompt) {
    const answer = new Answer();
    for await (const part of (await devModel('', { prompt, tools }, '')).stream) answer.add(part);
    const call = answer.parts.find((part) => part.type === 'tool-call');
    return {
      text: answer.text,
      call: call && { name: call.toolName, input: JSON.parse(call.input) as object },
    };
  }
  const first = await ask([{ role: 'user', content: [{ type: 'text', text: message }] }]);
  if (result === undefined) return first;
  const output = { type: 'text' as const, value: result };
  return ask([
    { role: 'tool', content: [{ type: 'tool-result', toolCallId: '1', toolName: first.call!.name, output }] },
  ]);
}
