import { APICallError, LoadAPIKeyError } from '@ai-sdk/provider';
import { TurnFailure } from '../turns/turn.ts';

/** Its detail never quotes the provider, whose messages may hold the key or the operator's account. */
export class ModelFailure extends TurnFailure {
  constructor(
    code: string,
    detail: string,
    /** Present if another attempt may work. */
    readonly retry?: { afterMs: number | undefined },
  ) {
    super(code, detail);
  }
}

const billing = /insufficient_quota|billing_error|billing_hard_limit|credit balance|spend limit|PerDay/;
const wrongKey = /API_KEY_INVALID|authentication_error|invalid_api_key/;
const tooLong = /context.(length|window|size)|prompt is too long|maximum number of tokens|request_too_large/i;

/** What the provider said, for the operator's log. */
export function wordsOf(error: unknown): string {
  if (APICallError.isInstance(error)) return error.responseBody || error.message;
  return error instanceof Error ? error.message : JSON.stringify(error);
}

/** Takes what a provider's package throws, or the error that it finds inside a stream. */
export function explainFailure(error: unknown): ModelFailure {
  const words = wordsOf(error);
  const status = (error as { statusCode?: number } | undefined)?.statusCode ?? 0;
  if (LoadAPIKeyError.isInstance(error) || status === 401 || status === 403 || wrongKey.test(words)) {
    return new ModelFailure(
      'model_unauthorized',
      "The model's provider did not accept the key. Check TOOLYARD_MODEL_API_KEY.",
    );
  }
  if (status === 402 || billing.test(words)) {
    return new ModelFailure(
      'model_quota_exceeded',
      "The account at the model's provider is out of credit or quota.",
    );
  }
  if (status === 413 || (status !== 429 && tooLong.test(words))) {
    return new ModelFailure('model_context_exceeded', 'The conversation is too long for the model.');
  }
  if (status === 404 || (status >= 300 && status < 400)) {
    return new ModelFailure(
      'model_not_found',
      `The model's provider answered ${status}. Check TOOLYARD_MODEL and TOOLYARD_MODEL_BASE_URL.`,
    );
  }
  if (status >= 400 && status < 500 && ![408, 409, 429].includes(status)) {
    return new ModelFailure(
      'model_refused',
      `The model's provider refused the request with ${status}. The log says why.`,
    );
  }
  const headers = (APICallError.isInstance(error) && error.responseHeaders) || {};
  return new ModelFailure(
    'model_unavailable',
    status >= 400
      ? `The model's provider is overloaded or down: it answered ${status}.`
      : "The model's provider could not be reached, or broke off its answer. Check TOOLYARD_MODEL_BASE_URL.",
    headers['x-should-retry'] === 'false' ? undefined : { afterMs: requestedDelayMs(headers, words) },
  );
}

function requestedDelayMs(headers: Record<string, string>, body: string): number | undefined {
  const after = headers['retry-after'];
  return [
    Number(headers['retry-after-ms']),
    Number(after) * 1000,
    Date.parse(after ?? '') - Date.now(),
    // Gemini says it in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find((ms) => ms >= 0);
}
