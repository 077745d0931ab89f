// Gemini's streamGenerateContent, with the thought signatures of Gemini 3.
import { parseJson } from '@toolyard/json';
import { badPropertyKeys, type Schema, thoughtSignature, type WireFormat } from './model-wire.ts';

interface Part {
  text?: string;
  thoughtSignature?: string;
  functionCall?: object;
  functionResponse?: { response: { content: string } };
}

interface Body {
  systemInstruction?: { parts: Part[] };
  tools?: {
    functionDeclarations: {
      name: string;
      description: string;
      parameters?: Schema;
      parametersJsonSchema: Schema;
    }[];
  }[];
  contents: { role: 'user' | 'model'; parts: Part[] }[];
}

const declared = ({ tools = [] }: Body) => tools.flatMap((tool) => tool.functionDeclarations);
const chunk = (parts: object[], finishReason?: string) => ({
  candidates: [{ content: { role: 'model', parts }, finishReason }],
});

export const gemini: WireFormat<Body> = {
  path: /:streamGenerateContent/,
  keyHeader: 'x-goog-api-key',
  read: (body, path) => ({
    model: /models\/(.*):/.exec(path)![1]!,
    system: body.systemInstruction?.parts[0]?.text ?? '',
    tools: declared(body).map(({ name, description, parametersJsonSchema }) => ({
      name,
      description,
      parameters: parametersJsonSchema,
    })),
    messages: body.contents.flatMap(({ role, parts }) =>
      parts.flatMap(({ text, functionResponse }): { role: 'user' | 'assistant' | 'tool'; text: string }[] => {
        if (functionResponse) return [{ role: 'tool', text: functionResponse.response.content }];
        return text ? [{ role: role === 'model' ? 'assistant' : 'user', text }] : [];
      }),
    ),
  }),
  *complaints(body) {
    const schemas = declared(body).map((tool) => tool.parametersJsonSchema);
    if (declared(body).some((tool) => tool.parameters)) yield 'parametersJsonSchema excludes parameters';
    if (schemas.some((schema) => schema.$schema)) yield 'unknown name $schema';
    yield* badPropertyKeys(schemas, /^[a-zA-Z_]\w{0,63}$/);
    for (const [index, { parts }] of body.contents.entries()) {
      const calls = parts.filter((part) => part.functionCall);
      if (calls.length === 0) continue;
      const answers = body.contents[index + 1]?.parts.filter((part) => part.functionResponse);
      if (answers?.length !== calls.length) yield 'function responses do not match the calls';
      if (calls[0]!.thoughtSignature !== thoughtSignature) yield 'the thought signature did not come back';
    }
  },
  opening: () => [],
  text: (text) => [chunk([{ text }])],
  closing: (calls) => [
    {
      ...chunk(
        calls.map(({ name, arguments: json }, index) => ({
          functionCall: { name, args: parseJson(json || '{}') },
          thoughtSignature: index === 0 ? thoughtSignature : undefined,
        })),
        'STOP',
      ),
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
    },
  ],
};
