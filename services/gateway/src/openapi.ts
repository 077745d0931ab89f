// The OpenAPI file, made from the routes' own descriptions. It needs no running platform.
import { isJsonObject } from '@toolyard/json';
import { type TObject, Type } from 'typebox';
import packageJson from '../../../package.json' with { type: 'json' };
import { accessOf, type Media, type Route } from './http/route.ts';
import { text } from './routes/fields.ts';
import { topics } from './routes/index.ts';

const introduction = `Register each merchant's MCP server once, then call its tools directly or through an assistant.

- Send \`Authorization: Bearer KEY\`. Every path works with and without its trailing slash.
- An error has a \`detail\` that names the cause and a stable \`code\`. Anything that belongs to someone else is a 404.
- A 429 or 503 has \`Retry-After\`, and every answer has \`X-Request-Id\`.
- An integer too large for a double keeps its digits, or is refused.`;

const errorSchema = Type.Object(
  {
    detail: text('A sentence that names the cause.', 'The request is not valid: url is required.'),
    code: text('Stable: branch on this, never on the wording.', 'invalid_request'),
    errors: Type.Optional(
      Type.Array(
        Type.Object({
          path: text('A JSON Pointer to the field.', '/url'),
          message: text('What is wrong with it.', 'url is required'),
        }),
      ),
    ),
  },
  { title: 'Error', description: 'Why a request was refused.' },
);

const scheme = (description: string) => ({ type: 'http', scheme: 'bearer', description });
const securitySchemes = {
  partner: scheme('A partner key. Keep it on your servers.'),
  user: scheme("A user token, which reaches one end user's conversations."),
  agent: scheme("A tenant's MCP key, which reaches its MCP endpoint only."),
  admin: scheme("The operator's key, `TOOLYARD_ADMIN_KEY`."),
};

const pathParameters: Record<string, string> = {
  ref: 'Your own id for the merchant: any text up to 200 characters, URL-encoded.',
  user_id: 'Your own id for the end user.',
  label: "The server's label.",
  name: "The server's own name for the tool.",
};

const idempotencyKey = {
  name: 'Idempotency-Key',
  in: 'header',
  description:
    'The same request with this key gets the first result. A different one gets `idempotency_key_reused`.',
  schema: { type: 'string' },
};

const content = (media: Media) =>
  Object.keys(media).length > 0
    ? Object.fromEntries(Object.entries(media).map(([type, schema]) => [type, { schema }]))
    : undefined;

function parametersOf({ path, query, takesIdempotencyKey }: Route) {
  const inPath = [...path.matchAll(/([\w-]+?)s?\/\{(\w+)\}|\{(\w+)\}/g)].map(([, noun, name, alone]) => ({
    name: name ?? alone,
    in: 'path',
    required: true,
    description: pathParameters[(name ?? alone)!] ?? `The id of the ${noun === 'tool' ? 'server' : noun}.`,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries(query?.properties ?? {}).map(([name, property]) => {
    const { description, ...schema } = property as { description?: string };
    return { name, in: 'query', description, schema };
  });
  return [...inPath, ...inQuery, ...(takesIdempotencyKey ? [idempotencyKey] : [])];
}

function requestBodyOf({ body, rawBody }: { body?: TObject; rawBody?: Media }) {
  if (rawBody) return { required: true, content: content(rawBody) };
  return body && { required: Boolean(body.required?.length), content: content({ 'application/json': body }) };
}

function responsesOf({ statuses, returns, sends }: Route) {
  const successes = Object.entries(statuses).map(([status, description]) => {
    const media = { ...(returns && { 'application/json': returns.schema }), ...(status === '200' && sends) };
    return [status, { description, content: content(media) }] as const;
  });
  const refusal = {
    description: 'A refusal or a failure.',
    content: content({ 'application/json': errorSchema }),
  };
  return { ...Object.fromEntries(successes), default: refusal };
}

/** Moves each schema that has a title into `named`, and leaves a reference to it. */
function nameSchemas(value: unknown, named: Record<string, unknown>): unknown {
  if (Array.isArray(value)) return value.map((item) => nameSchemas(item, named));
  if (!isJsonObject(value)) return value;
  const copy = Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, nameSchemas(member, named)]),
  );
  if (typeof value.title !== 'string') return copy;
  named[value.title] = copy;
  return { $ref: `#/components/schemas/${value.title}` };
}

export function describeApi(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const topic of topics) {
    for (const route of topic.routes) {
      const access = accessOf(route);
      (paths[route.path] ??= {})[route.method.toLowerCase()] = {
        operationId: route.name,
        tags: [topic.name],
        summary: route.summary,
        description: route.description,
        security: access === 'anyone' ? [] : access.map((kind) => ({ [kind]: [] })),
        parameters: parametersOf(route),
        requestBody: requestBodyOf(route),
        responses: responsesOf(route),
      };
    }
  }
  const schemas = {};
  const document = {
    openapi: '3.1.0',
    info: {
      title: 'Toolyard',
      version: packageJson.version,
      description: introduction,
      license: { name: 'MIT', identifier: 'MIT' },
    },
    tags: topics.map(({ name, description }) => ({ name, description })),
    paths: nameSchemas(paths, schemas),
    components: { schemas, securitySchemes },
  };
  // Drops what is undefined, which readers of the object would take for a value.
  return JSON.parse(JSON.stringify(document)) as object;
}
