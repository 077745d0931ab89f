import {
  type CreateUserTokenResponse,
  type Session,
  type TokenUsage,
  type Turn,
  TurnStatus,
} from '@toolyard/contracts';
import { FailureResource, InvocationResource } from './invocations.ts';
import { always, choice, count, id, list, nullable, resource, text, texts, time } from './shape.ts';
import { userId } from './tenants.ts';

export const SessionResource = resource<Session>(
  { title: 'Session', description: "One end user's conversation." },
  {
    id: id("The session's id."),
    user_id: userId,
    device_tools: texts("The names of the tools that run on the user's device.", ['read_location']),
    created_at: time('When it was opened.'),
  },
);

const TokenUsageResource = resource<TokenUsage>(
  { title: 'TokenUsage', description: 'Model tokens, over all steps.' },
  {
    input_tokens: count('Sent to the model.', 812),
    output_tokens: count('Written by the model.', 64),
    total_tokens: count('Both together.', 876),
  },
);

export const TurnResource = resource<Turn>(
  { title: 'Turn', description: 'A message and all that the assistant did about it. A task is a turn too.' },
  {
    id: id("The turn's or task's id."),
    session_id: id('Its conversation or, for a task, the one that started it.'),
    user_id: nullable(userId),
    status: choice(
      TurnStatus,
      'A `waiting` turn goes on by itself once its calls are approved, denied or answered.',
    ),
    message: text("What the user said, or a task's instructions.", 'Where is my order?'),
    reply: nullable(text("The assistant's answer.", 'It ships tomorrow.')),
    invocations: list(InvocationResource, 'The calls that it made, in order.'),
    warnings: texts('What it had to do without.', []),
    usage: always(TokenUsageResource),
    error: nullable(FailureResource),
    model: text('The model that it was accepted with.', 'dev'),
    prompt_version: text('The version of the prompt that it was accepted with.'),
    created_at: time('When it was accepted.'),
  },
);

export const UserTokenResource = resource<CreateUserTokenResponse>(
  { title: 'UserToken', description: 'A key for one end user, safe in a browser or an app.' },
  { token: text('Send it as the bearer token.'), expires_at: time('When it stops working.') },
);
