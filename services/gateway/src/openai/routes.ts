import { Type } from 'typebox';
import { streamTurn } from '../http/event-stream.ts';
import { awaitTurn } from '../http/follow-turn.ts';
import { route, tenantPath } from '../http/route.ts';
import { flag, optional, text, userId } from '../routes/fields.ts';
import { completionChunks, errorFields, failureOf, toCompletion } from './completion.ts';
import { messageSchema, toChatMessages } from './messages.ts';

const modelName = 'toolyard';

const openAiObject = (description: string) => Type.Object({}, { additionalProperties: true, description });

export const openAiRoutes = [
  route({
    name: 'createChatCompletion',
    method: 'POST',
    path: `${tenantPath}/openai/chat/completions`,
    summary: 'Chat through an OpenAI client',
    description:
      "Stateless. The tenant's tools run on the server and the client sees one assistant message, so `tools` and " +
      "sampling options are ignored. The `openai` package's own retry joins the first turn, and an error after " +
      'a write carries `x-should-retry: false`. A call that needs approval ends the reply, which names its invocation.',
    body: Type.Object({
      model: optional(
        text("Any name, which the answer repeats. The platform's own model is used.", modelName),
      ),
      messages: Type.Array(messageSchema, {
        minItems: 1,
        description: "The whole conversation, ending with the user's message.",
      }),
      user: optional(userId),
      stream: optional(flag('Answers with chunks.')),
      stream_options: optional(
        Type.Object({ include_usage: optional(flag('Ends with a chunk that holds the usage.')) }),
      ),
    }),
    takesIdempotencyKey: true,
    statuses: { 200: 'The reply. `X-Turn-Id` and `X-Session-Id` name its turn.' },
    sends: {
      'application/json': openAiObject('A `chat.completion`.'),
      'text/event-stream': Type.String({ description: 'Events of `chat.completion.chunk`, then `[DONE]`.' }),
    },
    errorFields,
    async handle(call) {
      const { clients, scope, body, request, reply } = call;
      const { model = modelName, stream = false } = body;
      const { turn: started } = await clients.orchestrator.startStatelessTurn(
        {
          ...scope,
          user_id: body.user,
          messages: toChatMessages(body.messages),
          is_retry: Number(request.headers['x-stainless-retry-count']) > 0,
          wait: false,
          idempotency_key: call.idempotencyKey,
        },
        call.context,
      );
      const turn = stream ? started! : await awaitTurn(call, started!);
      if (stream) {
        const wording = completionChunks(turn, model, body.stream_options?.include_usage ?? false);
        return streamTurn(call, { ...scope, session_id: turn.session_id, turn_id: turn.id }, wording);
      }
      const failure = failureOf(turn);
      if (!failure) return toCompletion(turn, model);
      if (turn.invocations.some(({ retry }) => retry !== 'read-only'))
        reply.header('x-should-retry', 'false');
      throw failure;
    },
  }),
  route({
    name: 'listModels',
    method: 'GET',
    path: `${tenantPath}/openai/models`,
    summary: 'List models, for chat programs that insist on choosing one',
    statuses: { 200: `One model, \`${modelName}\`.` },
    sends: { 'application/json': openAiObject('A `list` of `model`.') },
    errorFields,
    async handle({ clients, scope, context }) {
      const { tenant } = await clients.tenants.getTenant(scope, context);
      const created = Math.floor(tenant!.created_at!.getTime() / 1000);
      return { object: 'list', data: [{ id: modelName, object: 'model', created, owned_by: 'toolyard' }] };
    },
  }),
];
