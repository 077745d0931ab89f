// The baseline for turns: the AI SDK's own loop on the stock MCP client. It stores nothing.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { dynamicTool, jsonSchema, type ModelMessage, stepCountIs, streamText } from 'ai';
import { listenForParent, sendJson } from './listen.ts';
import { connectSdkClient } from './sdk-client.ts';

const [toolServerUrl = '', token = '', baseURL = '', earlierTurns] = process.argv.slice(2);
const maxToolsOffered = 128;

const model = createOpenAICompatible({ name: 'instant', baseURL, includeUsage: true })('instant');
const client = await connectSdkClient(toolServerUrl, `Bearer ${token}`);
const tools = Object.fromEntries(
  (await client.listTools()).tools.slice(0, maxToolsOffered).map(({ name, description, inputSchema }) => [
    name,
    dynamicTool({
      description,
      inputSchema: jsonSchema(inputSchema),
      execute: (input) => client.callTool({ name, arguments: input as Record<string, unknown> }),
    }),
  ]),
);

const history: ModelMessage[] = [];
const run = (content: string) =>
  streamText({ model, tools, messages: [...history, { role: 'user', content }], stopWhen: stepCountIs(12) });

const content = 'Where is order 0?';
const { messages } = await run(content).response;
for (let turn = 0; turn < Number(earlierTurns); turn++) history.push({ role: 'user', content }, ...messages);

listenForParent(async (body, _request, response) => {
  const { message, stream } = JSON.parse(body) as { message: string; stream?: boolean };
  if (stream) return run(message).pipeUIMessageStreamToResponse(response);
  return sendJson(response, { reply: await run(message).text });
});
