import type { LanguageModelV3CallOptions } from '@ai-sdk/provider';
import { wordsOf } from './failures.ts';
import type { Provider } from './providers.ts';

/**
 * For a rule that only some of a provider's models have, which their names do not tell. A model that refuses a
 * request with these words gets it again, adapted, and so gets every later one.
 */
export function adapting(
  refusal: RegExp,
  adapt: (options: LanguageModelV3CallOptions) => LanguageModelV3CallOptions,
  provider: Provider,
): Provider {
  const strictModels = new Set<string>();
  return async (modelId, options, cacheKey) => {
    if (!strictModels.has(modelId)) {
      try {
        return await provider(modelId, options, cacheKey);
      } catch (error) {
        if (!refusal.test(wordsOf(error))) throw error;
        strictModels.add(modelId);
      }
    }
    return provider(modelId, adapt(options), cacheKey);
  };
}
