import { setTimeout as sleep } from 'node:timers/promises';
import { newId } from '@toolyard/postgres';
import type { Host } from '@toolyard/service-host';
import { Agent } from 'undici';
import type { Settings } from '../config.ts';
import type { Metrics } from '../metrics.ts';
import type { Draft } from '../turns/turn.ts';
import { Answer, type Question } from './answer.ts';
import { explainFailure, ModelFailure, wordsOf } from './failures.ts';
import { parseModel, type Provider, providers } from './providers.ts';

interface StepRequest extends Question {
  model: string;
  cacheKey: string;
  signal: AbortSignal;
  requestId: string | undefined;
  traceparent: string | undefined;
  /** Each attempt has an id of its own, and its text starts afresh. */
  onText(draft: Draft): void;
  /** Takes back the text of an attempt that failed. False if it is too late for that. */
  retractText(): boolean;
}

const firstBackoffMs = 500;
const maxRetryDelayMs = 60_000;
// A stream wraps each few characters in an event of its own.
const wireBytesPerCharacter = 128;

/** Asks the configured provider for one step at a time. */
export class Model {
  readonly #settings: Settings;
  readonly #host: Host;
  readonly #metrics: Metrics;
  readonly #provider: Provider | undefined;

  static async load(settings: Settings, host: Host, metrics: Metrics): Promise<Model> {
    if (!settings.TOOLYARD_MODEL) return new Model(settings, host, metrics, undefined);
    const maxResponseSize = settings.TOOLYARD_MAX_MODEL_OUTPUT_LENGTH * wireBytesPerCharacter;
    // The limit on silence is ours alone.
    const agent = host.own(new Agent({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize }), (agent) =>
      agent.destroy(),
    );
    const provider = await providers[parseModel(settings.TOOLYARD_MODEL).provider].load(
      {
        baseURL: settings.TOOLYARD_MODEL_BASE_URL,
        apiKey: settings.TOOLYARD_MODEL_API_KEY,
      },
      agent,
    );
    return new Model(settings, host, metrics, provider);
  }

  private constructor(settings: Settings, host: Host, metrics: Metrics, provider: Provider | undefined) {
    this.#settings = settings;
    this.#host = host;
    this.#metrics = metrics;
    this.#provider = provider;
  }

  /** Fails with a ModelFailure, unless `signal` was aborted. */
  async step(request: StepRequest): Promise<{ id: string; answer: Answer }> {
    for (let attempt = 1; ; attempt++) {
      const id = newId();
      const span = this.#host.tracer?.start('model step', request.traceparent, {
        'gen_ai.request.model': request.model,
        'toolyard.attempt': attempt,
      });
      const startedAt = performance.now();
      try {
        const answer = await this.#attempt(id, request);
        this.#metrics.modelAnswered(performance.now() - startedAt, answer);
        span?.end({
          attributes: {
            'gen_ai.usage.input_tokens': answer.inputTokens,
            'gen_ai.usage.output_tokens': answer.outputTokens,
          },
        });
        return { id, answer };
      } catch (error) {
        const failure = error instanceof ModelFailure ? error : explainFailure(error);
        span?.end({ failure: request.signal.aborted ? 'cancelled' : failure.code });
        request.signal.throwIfAborted();
        this.#report(failure, error, request);
        const backoffMs = firstBackoffMs * 2 ** (attempt - 1) * (0.5 + Math.random() / 2);
        const delayMs = failure.retry ? (failure.retry.afterMs ?? backoffMs) : Infinity;
        if (attempt >= this.#settings.TOOLYARD_MODEL_ATTEMPTS || delayMs > maxRetryDelayMs) throw failure;
        if (!request.retractText()) throw failure;
        await sleep(delayMs, undefined, { signal: request.signal });
      }
    }
  }

  async #attempt(id: string, request: StepRequest): Promise<Answer> {
    const { model, prompt, tools, cacheKey, signal } = request;
    const { TOOLYARD_MODEL_TIMEOUT_MS: timeoutMs, TOOLYARD_MAX_MODEL_OUTPUT_LENGTH: maxLength } =
      this.#settings;
    const { provider, modelId } = parseModel(model);
    // The key and the URL belong to the provider that is configured now, and must reach no other.
    if (!this.#provider || provider !== parseModel(this.#settings.TOOLYARD_MODEL!).provider) {
      const detail = `The turn was accepted with ${model}, and TOOLYARD_MODEL no longer names that provider.`;
      throw new ModelFailure('model_not_configured', detail);
    }

    signal.throwIfAborted();
    const controller = new AbortController();
    const abort = () => controller.abort();
    signal.addEventListener('abort', abort);
    const silence = setTimeout(abort, timeoutMs);
    const answer = new Answer();
    try {
      const { stream } = await this.#provider(
        modelId,
        { prompt, tools, abortSignal: controller.signal },
        cacheKey,
      );
      for await (const part of stream) {
        if (!('delta' in part) || part.delta || part.providerMetadata) silence.refresh();
        answer.add(part);
        if (answer.length > maxLength) {
          const detail = `The model wrote more than the limit of ${maxLength} characters in one step.`;
          throw new ModelFailure('model_output_too_long', detail);
        }
        if (part.type === 'text-delta' && part.delta) request.onText({ id, text: answer.text });
      }
      if (!answer.finishReason) throw new Error('The stream ended early.');
      return answer;
    } catch (error) {
      if (!controller.signal.aborted) {
        abort();
        throw error;
      }
      throw new ModelFailure(
        'model_timeout',
        `The model was silent for ${timeoutMs} ms (TOOLYARD_MODEL_TIMEOUT_MS).`,
      );
    } finally {
      clearTimeout(silence);
      signal.removeEventListener('abort', abort);
    }
  }

  #report({ code }: ModelFailure, cause: unknown, { requestId }: StepRequest) {
    this.#metrics.modelFailed(code);
    const key = this.#settings.TOOLYARD_MODEL_API_KEY;
    // A provider that refuses a key tends to quote some of it.
    const words = code === 'model_unauthorized' ? '' : wordsOf(cause);
    const said = (key ? words.replaceAll(key, '[redacted]') : words).slice(0, 500);
    this.#host.log.warn({ request_id: requestId, code, said }, 'A model request failed');
  }
}
