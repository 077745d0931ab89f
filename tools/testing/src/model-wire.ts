// What the scripted model server needs to know about one provider's wire format.

export interface OfferedTool {
  name: string;
  description: string;
  parameters: Schema;
}

export interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  [keyword: string]: unknown;
}

/** A request's conversation, the same in every format. */
export interface Conversation {
  model: string;
  system: string;
  tools: OfferedTool[];
  /** Each tool result is a message of its own. */
  messages: { role: 'user' | 'assistant' | 'tool'; text: string }[];
}

export interface WireCall {
  id: string;
  name: string;
  /** JSON text, unless the test wants it broken. */
  arguments: string;
}

export interface WireFormat<Body> {
  /** Matches the request's path. */
  path: RegExp;
  keyHeader: string;
  read(body: Body, path: string): Conversation;
  /** The documented rules that the request breaks, beyond those on tools that every provider has. */
  complaints(body: Body): Iterable<string>;
  /** The events of a streamed answer: those before its text, those for a piece of text, and the rest. */
  opening(): object[];
  text(piece: string): object[];
  closing(calls: WireCall[]): object[];
}

/** What a reasoning model signs its thoughts with, and must be given back. */
export const thoughtSignature = 'c2lnbmVkIHRob3VnaHQ=';

/** A schema and everything below its properties and items. */
export function* subschemas(schema: Schema): Iterable<Schema> {
  yield schema;
  for (const child of [...Object.values(schema.properties ?? {}), schema.items ?? []].flat()) {
    yield* subschemas(child);
  }
}

export function* badPropertyKeys(schemas: Schema[], allowed: RegExp): Iterable<string> {
  for (const schema of schemas.flatMap((root) => [...subschemas(root)])) {
    for (const key of Object.keys(schema.properties ?? {}))
      if (!allowed.test(key)) yield `property key ${key}`;
  }
}
