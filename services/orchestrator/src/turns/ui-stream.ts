// A turn as an AI SDK UI message stream. The chunks derive from its state, so any replica can replay them.
import type { Invocation } from '@toolyard/contracts';
import type { UIMessageChunk } from 'ai';
import { asSeenByUser } from './present.ts';
import { positionAt, type StreamPosition } from './stream-position.ts';
import {
  type Call,
  callsOf,
  isInvoked,
  isUnderWay,
  isWaiting,
  type Step,
  textOf,
  type TurnView,
} from './turn.ts';

/** Reasoning is never sent: it can quote results that the end user may not see. */
export class UiStream {
  readonly #forEndUser: boolean;
  readonly #at: StreamPosition;
  #chunks: string[] = [];

  constructor(forEndUser: boolean, cursor?: string) {
    this.#forEndUser = forEndUser;
    this.#at = positionAt(cursor);
  }

  get cursor(): string {
    return JSON.stringify(this.#at);
  }

  /** The chunks for what has happened since the last call, as JSON. */
  advance(view: TurnView): string[] {
    const { id, session_id, status, transcript, draft } = view.turn;
    this.#chunks = [];
    if (!this.#at.started)
      this.#send({ type: 'start', messageId: id, messageMetadata: { session_id, turn_id: id } });
    this.#at.started = true;

    for (const step of transcript.steps.slice(this.#at.stepIndex)) {
      const isLast = step === transcript.steps.at(-1);
      if (!this.#sendStep(step, view) && isLast) break;
      this.#finishStep();
      this.#at.stepIndex++;
      this.#at.calls = {};
    }
    if (!isUnderWay(status)) this.#finish(view);
    else if (draft && this.#at.stepIndex === transcript.steps.length) this.#sendText(draft.id, draft.text);
    return this.#chunks;
  }

  /** True once every call has its output. */
  #sendStep(step: Step, { invocations }: TurnView): boolean {
    this.#sendText(step.id, textOf(step));
    this.#closeText();
    const calls = callsOf([step]).filter(({ name }) => name !== 'finish_turn');
    for (const call of calls) if (!this.#at.calls[call.id]) this.#sendInput(call);
    for (const call of calls)
      if (this.#at.calls[call.id] !== 'answered') this.#sendOutput(call, invocations.get(call.id));
    return calls.every(({ id }) => this.#at.calls[id] === 'answered');
  }

  #sendInput({ id, name, runsOn, exposed, argumentsJson = '{}' }: Call) {
    this.#startStep();
    this.#at.calls[id] = 'called';
    this.#sendWith(
      {
        type: 'tool-input-available',
        toolCallId: id,
        toolName: name,
        dynamic: true,
        providerExecuted: runsOn !== 'device',
      },
      'input',
      this.#forEndUser && !exposed ? '{}' : argumentsJson,
    );
  }

  #sendOutput(call: Call, found: Invocation | undefined) {
    const toolCallId = call.id;
    if (found && isWaiting(found)) {
      if (found.status === 'awaiting_approval' && this.#at.calls[toolCallId] === 'called') {
        this.#send({ type: 'tool-approval-request', approvalId: toolCallId, toolCallId });
      }
      this.#at.calls[toolCallId] = 'waiting';
      return;
    }
    if (found ? found.status === 'running' : !call.result) return;
    this.#at.calls[toolCallId] = 'answered';

    const invocation = found && this.#forEndUser ? asSeenByUser(found) : found;
    const status = invocation?.status ?? (call.result!.failed ? 'failed' : 'succeeded');
    if (status === 'denied') return this.#send({ type: 'tool-output-denied', toolCallId });
    if (status === 'succeeded') {
      const output = (isInvoked(call) && invocation?.result_json) || '{"status":"succeeded"}';
      return this.#sendWith({ type: 'tool-output-available', toolCallId, dynamic: true }, 'output', output);
    }
    const detail = invocation?.error?.detail ?? (this.#forEndUser ? undefined : call.result?.text);
    this.#send({
      type: 'tool-output-error',
      toolCallId,
      dynamic: true,
      errorText: `${status}: ${detail ?? 'The call did not succeed.'}`,
    });
  }

  /** A new id while a text is open means that the model's first attempt broke off. */
  #sendText(id: string, text: string) {
    if (!text || this.#at.closedTexts.includes(id)) return;
    if (this.#at.openText?.id !== id) {
      this.#closeText();
      this.#startStep();
      this.#at.openText = { id, length: 0 };
      this.#send({ type: 'text-start', id });
    }
    if (text.length <= this.#at.openText.length) return;
    this.#send({ type: 'text-delta', id, delta: text.slice(this.#at.openText.length) });
    this.#at.openText.length = text.length;
  }

  #closeText() {
    if (!this.#at.openText) return;
    this.#send({ type: 'text-end', id: this.#at.openText.id });
    this.#at.closedTexts.push(this.#at.openText.id);
    this.#at.openText = undefined;
  }

  #startStep() {
    if (!this.#at.inStep) this.#send({ type: 'start-step' });
    this.#at.inStep = true;
  }

  #finishStep() {
    this.#closeText();
    if (this.#at.inStep) this.#send({ type: 'finish-step' });
    this.#at.inStep = false;
  }

  #finish({ turn: { id, status, outcome, transcript } }: TurnView) {
    const last = transcript.steps.at(-1);
    if (outcome.reply && last && outcome.reply !== textOf(last)) this.#sendText(id, outcome.reply);
    this.#finishStep();
    if (outcome.error) this.#send({ type: 'error', errorText: outcome.error.detail });
    if (status === 'cancelled') this.#send({ type: 'abort' });
    const reasons = { completed: 'stop', waiting: 'tool-calls', failed: 'error' } as const;
    const finishReason = reasons[status as keyof typeof reasons] ?? 'other';
    this.#send({ type: 'finish', finishReason, messageMetadata: { status, warnings: outcome.warnings } });
  }

  #send(chunk: UIMessageChunk) {
    this.#chunks.push(JSON.stringify(chunk));
  }

  /** The JSON is spliced in unparsed, so a 64-bit id in it keeps its digits. A line break in it is mere spacing. */
  #sendWith(chunk: Partial<UIMessageChunk>, field: 'input' | 'output', json: string) {
    this.#chunks.push(`${JSON.stringify(chunk).slice(0, -1)},"${field}":${json.replace(/[\r\n]/g, '')}}`);
  }
}
