// Builds what a model reads from what a session remembers.
import type {
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3ToolResultOutput,
} from '@ai-sdk/provider';
import type { ChatMessage } from '@toolyard/contracts';
import { notices } from '../prompts/notices.ts';
import type { PastTurn } from '../store/memory.ts';
import type { Image } from '../tools/results.ts';
import { type Call, callsOf, type Step, type TurnState } from './turn.ts';

type Told = Pick<PastTurn, 'model' | 'message' | 'transcript' | 'outcome'>;
type AssistantPart = (LanguageModelV3Message & { role: 'assistant' })['content'][number];

// Forgetting a little at every turn would change the prompt's start each time, and no cache would hit.
const shareKept = 0.6;

export const lengthOf = (turns: PastTurn[]): number => turns.reduce((sum, { length }) => sum + length, 0);

/** Drops whole turns, oldest first, so no call is parted from its result. The newest always stays. */
export function trimHistory(turns: PastTurn[], budget: number): PastTurn[] {
  let length = lengthOf(turns);
  if (length <= budget) return turns;
  let first = 0;
  while (length > budget * shareKept && first < turns.length - 1) length -= turns[first++]!.length;
  return turns.slice(first);
}

/** A stateless turn's earlier messages, as turns. */
export function suppliedHistory(messages: ChatMessage[], model: string): PastTurn[] {
  const turns: PastTurn[] = [];
  for (const { role, text } of messages) {
    if (role === 'user' || turns.length === 0) {
      const message = role === 'user' ? text : notices.noMessage;
      turns.push({
        id: '',
        position: 0,
        status: 'completed',
        model,
        message,
        transcript: { steps: [] },
        outcome: {},
        length: 0,
      });
    }
    const turn = turns.at(-1)!;
    turn.length += text.length;
    if (role === 'assistant') turn.outcome.reply = [turn.outcome.reply, text].filter(Boolean).join('\n\n');
  }
  return turns;
}

export function buildPrompt(
  system: string,
  history: PastTurn[],
  current: TurnState,
  { images, budget }: { images: Map<string, Image[]>; budget: number },
): LanguageModelV3Prompt {
  const prompt: LanguageModelV3Prompt = [{ role: 'system', content: system.toWellFormed() }];
  const forgotten = resultsOverBudget([...history, current], budget);
  const usedIds = new Set<string>();

  function outputOf({ id, result }: Call): LanguageModelV3ToolResultOutput {
    if (forgotten.has(id)) return { type: 'text', value: notices.forgottenResult };
    const { text, failed } = result!;
    const shown = images.get(id);
    if (failed || !shown) return { type: failed ? 'error-text' : 'text', value: text };
    return {
      type: 'content',
      value: [{ type: 'text', text }, ...shown.map((image) => ({ type: 'image-data' as const, ...image }))],
    };
  }

  // Another model's signatures and call ids mean nothing to this one, and some servers give every call the same id.
  function addStep({ parts }: Step, isOwn: boolean) {
    const said: AssistantPart[] = [];
    const results: (LanguageModelV3Message & { role: 'tool' })['content'] = [];
    for (const part of parts) {
      const providerOptions = isOwn ? part.providerOptions : undefined;
      if (part.type === 'call') {
        const keepsId = isOwn && !usedIds.has(part.modelCallId);
        const ids = { toolCallId: keepsId ? part.modelCallId : part.id, toolName: part.name };
        usedIds.add(ids.toolCallId);
        said.push({ type: 'tool-call', ...ids, input: part.input, providerOptions });
        results.push({ type: 'tool-result', ...ids, output: outputOf(part) });
      } else if (part.type === 'text' ? part.text.trim() : isOwn) {
        said.push({ type: part.type, text: part.text.toWellFormed(), providerOptions });
      }
    }
    if (said.some(({ type }) => type !== 'reasoning')) prompt.push({ role: 'assistant', content: said });
    if (results.length > 0) prompt.push({ role: 'tool', content: results });
  }

  function addTurn({ model, message, transcript: { news, steps } }: Told) {
    const text = (news ? `${news}\n\n${message}` : message).toWellFormed();
    prompt.push({ role: 'user', content: [{ type: 'text', text }] });
    for (const step of steps) addStep(step, model === current.model);
  }

  for (const turn of history) {
    addTurn(turn);
    // Some providers refuse a user's message that does not follow one of the assistant's.
    if (prompt.at(-1)!.role === 'assistant') continue;
    const text =
      turn.status === 'cancelled' ? notices.cancelled : turn.outcome.reply?.trim() || notices.noReply;
    prompt.push({ role: 'assistant', content: [{ type: 'text', text: text.toWellFormed() }] });
  }
  addTurn(current);
  return prompt;
}

/** One turn can outgrow the budget by itself. Its oldest long results then go, and the newest step's never do. */
function resultsOverBudget(turns: Told[], budget: number): Set<string> {
  const steps = turns.flatMap(({ transcript }) => transcript.steps);
  const newest = new Set(callsOf(turns.at(-1)!.transcript.steps.slice(-1)));
  const forgotten = new Set<string>();
  let length = 0;
  for (const call of callsOf(steps).reverse()) {
    const size = call.result!.text.length;
    length += size;
    if (length > budget && size > 500 && !newest.has(call)) forgotten.add(call.id);
  }
  return forgotten;
}
