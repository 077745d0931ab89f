import type {
  LanguageModelV3FunctionTool,
  LanguageModelV3Prompt,
  LanguageModelV3StreamPart,
  LanguageModelV3ToolCall,
} from '@ai-sdk/provider';
import type { Passage } from '../turns/turn.ts';

export interface Question {
  prompt: LanguageModelV3Prompt;
  tools: LanguageModelV3FunctionTool[];
}

const charactersPerToken = 4;
// A turn's sum must fit 32 bits, whatever a server claims.
const maxTokensPerStep = 10_000_000;
const tokensIn = (count = 0) => Math.min(Math.max(Math.round(count), 0), maxTokensPerStep);

/** For the budget alone, where the provider gave no count. Images are left out. */
export function estimateTokens(question: Question, answerLength = 0): number {
  const text = JSON.stringify(question, (_key, member: { type?: unknown } | null) =>
    member?.type === 'image-data' ? '' : member,
  );
  return Math.ceil((text.length + answerLength) / charactersPerToken);
}

/** One step's stream, put together. Its calls mean nothing until the stream has ended. */
export class Answer {
  readonly parts: (Passage | LanguageModelV3ToolCall)[] = [];
  text = '';
  /** Of all that the model has written. */
  length = 0;
  finishReason: string | undefined;
  /** Whether the provider counted the tokens. */
  isMetered = false;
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
        // Such as Gemini's MALFORMED_FUNCTION_CALL, which another attempt usually mends.
        if (part.finishReason.unified === 'error')
          throw new Error(`The model stopped with ${part.finishReason.raw}.`);
        // Some packages end a stream that was cut off with a reason of their own making.
        if (part.finishReason.unified !== 'other' || part.finishReason.raw)
          this.finishReason = part.finishReason.unified;
        this.isMetered = part.usage.inputTokens.total !== undefined;
        this.inputTokens = tokensIn(part.usage.inputTokens.total);
        this.outputTokens = tokensIn(part.usage.outputTokens.total);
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
