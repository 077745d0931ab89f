// A scripted model. It speaks each provider's wire format, and refuses what that provider is known to refuse.
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { stringifyJson } from '@toolyard/json';
import { listenOnLoopback, type LoopbackServer } from './loopback.ts';
import { anthropicMessages } from './model-anthropic.ts';
import { chatCompletions } from './model-chat-completions.ts';
import { gemini } from './model-gemini.ts';
import { openaiResponses } from './model-responses.ts';
import { type Conversation, type OfferedTool, subschemas, type WireFormat } from './model-wire.ts';

export interface ModelRequest extends Conversation {
  /** As it came. */
  body: unknown;
  toolNames: string[];
  /** The user's last message, and the tool results since. */
  message: string;
  results: string[];
}

/** A tool's name and its arguments. Text is sent as it is. */
export type ScriptedCall = [name: string, arguments?: object | string];

/** Reply text, calls, or text that is streamed piece by piece. Nothing leaves the answer to `respond`. */
export type ModelAnswer = string | ScriptedCall[] | AsyncIterable<string> | void;

export interface ModelResponder {
  http(status: number, body: unknown, headers?: OutgoingHttpHeaders): void;
  /** Answers with these server-sent events. */
  events(events: object[]): void;
}

export type ModelScript = (
  request: ModelRequest,
  respond: ModelResponder,
) => ModelAnswer | Promise<ModelAnswer>;

export interface ModelServer extends LoopbackServer {
  /** Assign it at any time. */
  script: ModelScript;
  requests: ModelRequest[];
  /** Why requests were refused with 400. */
  complaints: string[];
  /** Points a platform at this server. Change `TOOLYARD_MODEL` to get another provider's format. */
  settings: { TOOLYARD_MODEL: string; TOOLYARD_MODEL_BASE_URL: string; TOOLYARD_MODEL_API_KEY: string };
}

const formats: WireFormat<unknown>[] = [chatCompletions, openaiResponses, anthropicMessages, gemini];
const apiKey = 'sk-scripted-0123456789abcdef';

/** Makes one step of calls for each argument, then replies with all of their results. */
export function callThenReport(...steps: ScriptedCall[][]): ModelScript {
  return ({ results }) => {
    let made = 0;
    return (
      steps.find((calls) => (made += calls.length) > results.length) ?? `Results: ${results.join(' | ')}`
    );
  };
}

/** Every answer counts 10 input and 5 output tokens. */
export async function startModelServer(script: ModelScript = () => 'Hello.'): Promise<ModelServer> {
  let callCount = 0;

  async function handle(incoming: IncomingMessage, response: ServerResponse) {
    const respond = responderFor(response);
    const refuse = (status: number, message: string) =>
      respond.http(status, { type: 'error', error: { type: 'invalid_request_error', message } });
    const format = formats.find(({ path }) => path.test(incoming.url!));
    if (!format) return refuse(404, 'No such route');
    const key = String(incoming.headers[format.keyHeader]).replace('Bearer ', '');
    if (key !== apiKey) return refuse(401, `Incorrect API key provided: ${key}`);

    const body = await json(incoming);
    const request = describe(format.read(body, incoming.url!), body);
    server.requests.push(request);
    const [complaint] = [...toolComplaints(request.tools), ...format.complaints(body)];
    if (complaint) {
      server.complaints.push(complaint);
      return refuse(400, complaint);
    }

    const answer = await server.script(request, respond);
    if (answer === undefined) return;
    const calls = (Array.isArray(answer) ? answer : []).map(([name, input = {}]) => ({
      id: `call_${++callCount}`,
      name,
      arguments: typeof input === 'string' ? input : stringifyJson(input),
    }));
    if (typeof answer === 'string' || Array.isArray(answer)) {
      const text = typeof answer === 'string' ? format.text(answer) : [];
      return respond.events([...format.opening(), ...text, ...format.closing(calls)]);
    }
    response.writeHead(200, streamHeaders).write(serialize(format.opening()));
    for await (const piece of answer) response.write(serialize(format.text(piece)));
    response.end(serialize(format.closing([])));
  }

  const listening = await listenOnLoopback((incoming, response) => {
    handle(incoming, response).catch((error: unknown) => {
      server.complaints.push(String(error));
      response.destroy();
    });
  });
  const server: ModelServer = {
    ...listening,
    script,
    requests: [],
    complaints: [],
    settings: {
      TOOLYARD_MODEL: 'openai-compatible:scripted',
      TOOLYARD_MODEL_BASE_URL: `${listening.origin}/v1`,
      TOOLYARD_MODEL_API_KEY: apiKey,
    },
  };
  return server;
}

const streamHeaders = { 'content-type': 'text/event-stream' };
const serialize = (events: object[]) => events.map((event) => `data: ${stringifyJson(event)}\n\n`).join('');

function responderFor(response: ServerResponse): ModelResponder {
  return {
    http: (status, body, headers) =>
      void response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body)),
    events: (events) => void response.writeHead(200, streamHeaders).end(serialize(events)),
  };
}

function describe(conversation: Conversation, body: unknown): ModelRequest {
  const { messages, tools } = conversation;
  const current = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  return {
    ...conversation,
    body,
    toolNames: tools.map(({ name }) => name),
    message: current[0]?.text ?? '',
    results: current.filter(({ role }) => role === 'tool').map(({ text }) => text),
  };
}

function* toolComplaints(tools: OfferedTool[]): Iterable<string> {
  if (tools.length > 128) yield 'more than 128 tools';
  for (const { name, parameters } of tools) {
    if (!/^[a-zA-Z_][\w-]{0,63}$/.test(name)) yield `the tool name ${name}`;
    if (parameters.type !== 'object' || !parameters.properties)
      yield `${name} takes no object with properties`;
    if (parameters.anyOf ?? parameters.oneOf ?? parameters.allOf)
      yield `${name} has a combinator at its root`;
    for (const { type, items } of subschemas(parameters)) {
      if (type === 'array' && !items) yield `${name} has an array without items`;
    }
  }
}
