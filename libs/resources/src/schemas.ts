// JSON that the platform both takes in and shows.
import { RetryPolicy, ToolContext } from '@toolyard/contracts';
import { type TSchema, Type } from 'typebox';
import type { JsonObject } from '@toolyard/json';
import { enumSchema } from './shape.ts';

export const anyObject = (description: string, example?: object): Type.TUnsafe<JsonObject> =>
  Type.Unsafe(Type.Object({}, { additionalProperties: true, description, examples: example && [example] }));

export const toolResultSchema = Type.Object(
  {
    content: Type.Array(
      Type.Object(
        {
          type: Type.String({ examples: ['text'] }),
          text: Type.Optional(Type.String({ examples: ['Shipped.'] })),
        },
        { additionalProperties: true },
      ),
      { description: 'MCP content blocks.' },
    ),
    structured_content: Type.Optional(
      Type.Unknown({ description: 'The result as data, if the tool gives any.' }),
    ),
    output_schema_mismatch: Type.Optional(
      Type.String({
        description: "How the result breaks the tool's `outputSchema`. The tool ran all the same.",
      }),
    ),
  },
  { title: 'ToolResult', description: 'What a tool answered.' },
);

export const retryDescription =
  'When a call that got no answer is sent again: always (`read-only`), under the same id (`transactional`), or `never`.';

export const approvalSchema = Type.Union(
  [
    Type.Enum(['always', 'never'], { type: 'string' }),
    Type.Object({
      when: Type.Unknown({ description: 'A JSON Schema of the arguments that need approval.' }),
    }),
  ],
  { title: 'Approval', description: 'Which calls wait for the partner to approve them.' },
);

/** A field that may be left out, or be null. */
export const clearable = <Schema extends TSchema>(
  schema: Schema,
): Type.TOptional<Type.TUnion<[Schema, Type.TNull]>> => Type.Optional(Type.Union([schema, Type.Null()]));

export const toolSettingsSchema = Type.Object(
  {
    enabled: clearable(Type.Boolean({ description: 'Whether the tool may be called.' })),
    retry: clearable(enumSchema(RetryPolicy, retryDescription)),
    approval: clearable(approvalSchema),
    timeout_ms: clearable(Type.Integer({ description: 'How long a call may take.', examples: [30_000] })),
    contexts: clearable(Type.Array(enumSchema(ToolContext, 'Where a model is offered the tool.'))),
    bind: clearable(
      Type.Object(
        {},
        {
          additionalProperties: Type.Enum(['user_id'], { type: 'string' }),
          description: "Arguments that are hidden from the model and filled with the end user's id.",
          examples: [{ customer_id: 'user_id' }],
        },
      ),
    ),
    expose_result: clearable(
      Type.Boolean({ description: 'Whether the end user sees arguments and results.' }),
    ),
  },
  {
    title: 'ToolSettings',
    description: "A tool's settings. Null clears one.",
    additionalProperties: false,
  },
);
