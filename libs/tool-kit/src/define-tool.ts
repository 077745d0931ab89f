import type { JsonObject } from '@toolyard/json';
import { type FieldError, ServiceError } from '@toolyard/service-error';
import { z } from 'zod';
import type { CallIdentity, ExecutionContext, ToolDefinition } from './tool-definition.ts';

type ToolSource<Input, Context extends CallIdentity> = Omit<
  ToolDefinition<Input, Context>,
  'parameters' | 'validate'
> & {
  input: z.ZodType<Input>;
};

/** Derives `parameters` and `validate` from one zod schema, so that they cannot disagree. */
export function defineTool<Input, Context extends CallIdentity = ExecutionContext>({
  input,
  ...definition
}: ToolSource<Input, Context>): ToolDefinition<Input, Context> {
  const { $schema, ...parameters } = z.toJSONSchema(input, {
    io: 'input',
    // Zod spells each format out as a long pattern too, which tells a model nothing more.
    override({ jsonSchema }) {
      if (jsonSchema.format) delete jsonSchema.pattern;
    },
  });
  return {
    ...definition,
    parameters: parameters as JsonObject,
    validate(value) {
      const result = input.safeParse(value);
      if (result.success) return result.data;
      throw invalidArguments(
        result.error.issues.map(({ path, message }) => ({ path: path.join('.'), message })),
      );
    },
  };
}

const withPath = ({ path, message }: FieldError) => (path ? `${path}: ${message}` : message);

/** The detail quotes the first few errors, each as `describe` words it. */
export function invalidArguments(
  errors: FieldError[],
  describe: (error: FieldError) => string = withPath,
): ServiceError {
  const causes = errors.slice(0, 5).map((error) => describe(error));
  return new ServiceError(
    422,
    'invalid_tool_arguments',
    `The arguments are not valid (${causes.join('; ')}).`,
    { errors },
  );
}
