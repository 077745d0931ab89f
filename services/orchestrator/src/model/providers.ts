// Each provider's package is loaded only when a model names it.
import type { LanguageModelV3CallOptions, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import type { Dispatcher } from 'undici';
import { adapting } from './adapting.ts';
import { mendToolCalls } from './mend-tool-calls.ts';
import { pooledFetch } from './pooled-fetch.ts';

/** Answers one step. Requests that share a prefix share a `cacheKey`. */
export type Provider = (
  modelId: string,
  options: LanguageModelV3CallOptions,
  cacheKey: string,
) => PromiseLike<{ stream: AsyncIterable<LanguageModelV3StreamPart> | Iterable<LanguageModelV3StreamPart> }>;

interface Account {
  baseURL: string | undefined;
  apiKey: string | undefined;
}

/** What a provider takes. One tool that breaks a rule makes it refuse the whole request. */
export interface Dialect {
  propertyKey: RegExp;
  /** Its package parses arguments as doubles. */
  roundsIntegers?: boolean;
  imageTypes: string[];
}

const anyKey = /^/;
const anthropicKey = /^[\w.-]{1,64}$/;
const stillImages = ['image/jpeg', 'image/png', 'image/webp'];
const breakpoint = { anthropic: { cacheControl: { type: 'ephemeral' } } };

// Newer Claude models bind a thinking block to all that came before it, which a search or a trimmed history changes.
const dropStaleThinking = (options: LanguageModelV3CallOptions): LanguageModelV3CallOptions => ({
  ...options,
  providerOptions: { anthropic: { thinking: { blockBinding: { prefixMismatchBehavior: 'drop_block' } } } },
});

// Some servers need their reasoning back. Others, such as Cerebras, refuse the field that carries it.
const dropReasoning = (options: LanguageModelV3CallOptions): LanguageModelV3CallOptions => ({
  ...options,
  prompt: options.prompt.map((message) =>
    message.role === 'assistant'
      ? { ...message, content: message.content.filter(({ type }) => type !== 'reasoning') }
      : message,
  ),
});

export const providers = {
  openai: {
    dialect: { propertyKey: anyKey, imageTypes: stillImages },
    async load(account, pool) {
      const openai = (await import('@ai-sdk/openai')).createOpenAI({ ...account, fetch: pooledFetch(pool) });
      // With nothing stored at OpenAI, reasoning comes back encrypted and lives in our history.
      return (modelId, options, promptCacheKey) =>
        openai.responses(modelId).doStream({
          ...options,
          providerOptions: { openai: { store: false, promptCacheKey } },
          tools: options.tools?.map((tool) => ({ ...tool, strict: false })),
        });
    },
  },

  anthropic: {
    dialect: { propertyKey: anthropicKey, imageTypes: [...stillImages, 'image/gif'] },
    async load(account, pool) {
      const anthropic = (await import('@ai-sdk/anthropic')).createAnthropic({
        ...account,
        fetch: pooledFetch(pool),
      });
      // The first breakpoint covers the tools and the system prompt; the last, the conversation so far.
      return adapting(
        /bound to a different conversation/,
        dropStaleThinking,
        (modelId, { prompt, ...options }) =>
          anthropic(modelId).doStream({
            ...options,
            prompt: prompt.map((message, index) =>
              index === 0 || index === prompt.length - 1
                ? { ...message, providerOptions: breakpoint }
                : message,
            ),
          }),
      );
    },
  },

  google: {
    dialect: { propertyKey: /^[a-zA-Z_]\w{0,63}$/, roundsIntegers: true, imageTypes: stillImages },
    async load(account, pool) {
      const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
      // The package would send `parameters`, which loses most constraints and has no `oneOf` or `allOf`.
      return (modelId, { tools = [], ...options }) => {
        const functionDeclarations = tools.flatMap((tool) =>
          tool.type === 'function'
            ? { name: tool.name, description: tool.description, parametersJsonSchema: tool.inputSchema }
            : [],
        );
        const withTools: typeof fetch = (url, init) => {
          const body = { ...(JSON.parse(init!.body as string) as object), tools: [{ functionDeclarations }] };
          return pooledFetch(pool)(url, { ...init, body: JSON.stringify(body) });
        };
        return createGoogleGenerativeAI({ ...account, fetch: withTools })(modelId).doStream(options);
      };
    },
  },

  'openai-compatible': {
    // Such a server may stand in front of any provider, and its tool messages are text only.
    dialect: { propertyKey: anthropicKey, imageTypes: [] },
    async load({ baseURL, apiKey }, pool) {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      // The package files a thought signature under this name, and sends it back only from under `google`.
      const server = createOpenAICompatible({
        baseURL: baseURL!,
        apiKey,
        fetch: pooledFetch(pool, mendToolCalls),
        name: 'google',
        includeUsage: true,
      });
      const models = new Map<string, ReturnType<typeof server>>();
      return adapting(/reasoning_content\W+is unsupported/, dropReasoning, (modelId, options) => {
        // Each model object builds its own response schemas, which costs more than a request.
        if (!models.has(modelId)) models.set(modelId, server(modelId));
        return models.get(modelId)!.doStream(options);
      });
    },
  },

  dev: {
    dialect: { propertyKey: anyKey, imageTypes: [] },
    load: async () => (await import('./dev-model.ts')).devModel,
  },
} satisfies Record<string, { dialect: Dialect; load(account: Account, pool: Dispatcher): Promise<Provider> }>;

export type ProviderName = keyof typeof providers;

/** A model's id may itself hold colons, as Ollama's do. */
export function parseModel(model: string): { provider: ProviderName; modelId: string } {
  const [provider, ...rest] = model.split(':');
  return { provider: provider as ProviderName, modelId: rest.join(':') };
}

export const dialectOf = (model: string): Dialect => providers[parseModel(model).provider].dialect;
