import type { LanguageModelV3StreamPart, LanguageModelV3ToolCall } from '@ai-sdk/provider';
import type { Passage } from '../turns/turn.ts';

/** One step's stream, put together. Its calls mean nothing until the stream has ended. */
export class Answer {
  readonly parts: (Passage | LanguageModelV3ToolCall)[] = [];
  text = '';
  /** Of all that the model has written. */
  length = 0;
  finishReason: string | undefined;
  inputTokens = 0;
  outputTokens = 0;
  readonly #open = new Map<string, Passage>();

  /** Throws the error that a part carries. */
  add(part: LanguageModelV3StreamPart): void {
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const type = part.type.startsWith('text') ? 'text' : 'reasoning';
        const passage = this.#passage(type, part.id, part.type.endsWith('start'));
        if (part.providerMetadata) passage.providerOptions = part.providerMetadata;
        if (!('delta' in part)) return;
        passage.text += part.delta;
        this.length += part.delta.length;
        if (type === 'text') this.text += part.delta;
        return;
      }
      case 'tool-input-delta':
        this.length += part.delta.length;
        return;
      case 'tool-call':
        this.parts.push(part);
        return;
      case 'finish':
        // Some packages end a stream that was cut off with a reason of their own making.
        if (part.finishReason.unified !== 'other' || part.finishReason.raw)
          this.finishReason = part.finishReason.unified;
        this.inputTokens = part.usage.inputTokens.total ?? 0;
        this.outputTokens = part.usage.outputTokens.total ?? 0;
        return;
      case 'error':
        throw part.error;
      default:
    }
  }

  #passage(type: Passage['type'], id: string, isNew: boolean): Passage {
    let passage = isNew ? undefined : this.#open.get(type + id);
    if (!passage) {
      passage = { type, text: '' };
      this.#open.set(type + id, passage);
      this.parts.push(passage);
    }
    return passage;
  }
}
