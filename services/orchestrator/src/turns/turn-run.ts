// The model loop: one holder's work on one turn, from wherever the last holder left it.
import type { TurnStatus } from '@toolyard/contracts';
import type { Lease } from '@toolyard/postgres';
import type { ResolvedTenant } from '@toolyard/registry-cache';
import type { CallContext } from '@toolyard/rpc';
import { hasCode, ServiceError } from '@toolyard/service-error';
import { type Answer, estimateTokens, type Question } from '../model/answer.ts';
import { notices } from '../prompts/notices.ts';
import { findTurn } from '../store/queries.ts';
import { planStep } from '../tools/plan-calls.ts';
import { refusal } from '../tools/results.ts';
import type { Backends } from './backends.ts';
import { Dispatch, type Running } from './dispatch.ts';
import { Invocations } from './invocations.ts';
import { reportsOf } from './present.ts';
import { Scene } from './scene.ts';
import {
  callsOf,
  hasEnded,
  isInvoked,
  isWaiting,
  type Outcome,
  type Step,
  textOf,
  TurnFailure,
  type TurnState,
} from './turn.ts';

type Ending = { status: TurnStatus; lastStep?: Step } & Pick<Outcome, 'reply' | 'error'>;

// About five minutes of leases running out.
const maxAttempts = 30;
const earlyEnds: Record<string, string> = {
  length: "The reply was cut short by the model's limit on output.",
  'content-filter': "The reply was cut short by the provider's content filter.",
};

export class TurnRun implements Running {
  readonly invocations: Invocations;
  readonly turn: TurnState;
  readonly lease: Lease;
  readonly signal: AbortSignal;
  readonly context: CallContext;
  /** Says that another turn may now be ready to run. */
  readonly wakeQueue: () => void;
  readonly #backends: Backends;
  #unsavedTokens = 0;
  /** What the model is answering now. */
  #question: Question | undefined;

  constructor(backends: Backends, turn: TurnState, lease: Lease, wake: () => void) {
    this.#backends = backends;
    this.turn = turn;
    this.invocations = new Invocations(backends, turn.tenant_id);
    this.lease = lease;
    this.signal = lease.signal;
    this.wakeQueue = wake;
    this.context = { requestId: turn.briefing.requestId, traceparent: turn.briefing.traceparent };
    turn.draft = undefined;
  }

  /** If it throws, the turn is taken up again once its lease has run out. */
  async run(attempts: number): Promise<void> {
    const { board, host } = this.#backends;
    const { turn } = this;
    const span = host.tracer?.start('turn', this.context.traceparent, {
      'toolyard.turn.id': turn.id,
      'toolyard.turn.kind': turn.kind,
    });
    if (span) this.context.traceparent = span.traceparent;
    this.signal.addEventListener('abort', () => board.remove(this));
    try {
      if (turn.outcome.invocationIds.length > 0) await this.invocations.fetch(turn.outcome.invocationIds);
      this.signal.throwIfAborted();
      board.post(this);
      await this.#end(await this.#play(attempts).catch((error: unknown) => this.#fail(error)));
    } catch (error) {
      if (!this.signal.aborted) throw error;
      await this.#tidyAfterStop();
    } finally {
      board.remove(this);
      span?.end({ attributes: { 'toolyard.turn.status': turn.status }, failure: turn.outcome.error?.code });
    }
  }

  checkpoint(): Promise<void> {
    return this.#save({});
  }

  warn(warning: string): void {
    const { warnings } = this.turn.outcome;
    if (!warnings.includes(warning)) warnings.push(warning);
  }

  async denyWaits(): Promise<void> {
    const { tenant_id, id: turn_id, outcome } = this.turn;
    if (outcome.invocationIds.length > 0)
      await this.#backends.turnCalls.cancelTurnCalls({ tenant_id, turn_id }, this.context);
  }

  async #tidyAfterStop() {
    const { host, progress } = this.#backends;
    const stored = await findTurn(host.db, this.turn.id);
    if (stored && stored.status !== 'cancelled') return;
    // A call that was on its way during a cancel may only now have begun to wait.
    await this.denyWaits();
    // Else a user could read each reply from its stream, cancel before its end, and never touch the budget.
    const unanswered = this.#question ? estimateTokens(this.#question, this.turn.draft?.text.length) : 0;
    const tokens = this.#unsavedTokens + unanswered;
    if (stored && tokens > 0) await progress.countTokens(stored.tenant_id, tokens);
  }

  async #play(attempts: number): Promise<Ending> {
    if (attempts > maxAttempts) {
      throw new TurnFailure(
        'turn_interrupted',
        `The turn was interrupted ${maxAttempts} times without progress.`,
      );
    }
    let tenant = await this.#resolveTenant();
    const { news } = this.turn.transcript;
    const scene = await Scene.set(this.#backends, this.turn, this.context);
    for (const warning of scene.toolbox.warnings()) this.warn(warning);
    // News is told once, so it must reach the history even if this turn is cancelled.
    if (this.turn.transcript.news !== news) await this.checkpoint();

    for (;;) {
      const calls = callsOf(this.turn.transcript.steps.slice(-1));
      await new Dispatch(this.#backends, this, scene, tenant).run();
      if (calls.some(({ result }) => !result)) return this.#pause();
      const reply = calls.findLast((call) => call.reply !== undefined)?.reply;
      if (reply !== undefined) return { status: 'completed', reply };

      const step = await this.#nextStep(scene);
      if (callsOf([step]).length === 0) return { status: 'completed', reply: textOf(step), lastStep: step };
      tenant = await this.#resolveTenant();
      await this.#commit(step);
    }
  }

  async #nextStep(scene: Scene): Promise<Step> {
    const { TOOLYARD_MAX_STEPS: maxSteps, TOOLYARD_MAX_CALLS_PER_STEP: maxCalls } = this.#backends.settings;
    const { transcript, outcome } = this.turn;
    const stepLimit = () =>
      new TurnFailure(
        'step_limit_reached',
        `The model did not finish within the limit of ${maxSteps} steps.`,
      );
    if (transcript.steps.length >= maxSteps) throw stepLimit();

    const { id, answer } = await this.#ask(scene);
    outcome.inputTokens += answer.inputTokens;
    outcome.outputTokens += answer.outputTokens;
    await scene.storeWhatIsForgotten();
    const step = {
      id,
      parts: planStep(answer, { toolbox: scene.toolbox, dialect: scene.dialect, maxCalls }),
    };
    const calls = callsOf([step]);
    // A call in the last step would run with no step left to tell the user of it.
    if (
      transcript.steps.length + 1 === maxSteps &&
      calls.length > 0 &&
      !calls.some(({ name }) => name === 'finish_turn')
    )
      throw stepLimit();
    if (calls.length === 0) {
      const warning =
        earlyEnds[answer.finishReason!] ?? (!answer.text.trim() && 'The model gave an empty reply.');
      if (warning) this.warn(warning);
    }
    return step;
  }

  async #ask(scene: Scene): Promise<{ id: string; answer: Answer }> {
    const { model, board, drafts } = this.#backends;
    const { turn, signal, context } = this;
    const question = { prompt: scene.prompt(), tools: scene.toolbox.definitions() };
    this.#question = question;
    try {
      const { id, answer } = await model.step({
        ...question,
        model: turn.model,
        cacheKey: turn.tenant_id,
        signal,
        requestId: context.requestId,
        traceparent: context.traceparent,
        onText(draft) {
          turn.draft = draft;
          board.notify(turn.id);
        },
        // A stream cannot unsay anything, so its reader would get the start of one reply and the whole of another.
        retractText() {
          if (turn.draft && (turn.isStreamed || drafts.areWanted(turn))) return false;
          turn.draft = undefined;
          return true;
        },
      });
      this.#question = undefined;
      this.#unsavedTokens += answer.isMetered
        ? answer.inputTokens + answer.outputTokens
        : estimateTokens(question, answer.length);
      return { id, answer };
    } catch (error) {
      if (error instanceof TurnFailure && scene.lighten(error.code)) return this.#ask(scene);
      throw error;
    }
  }

  /** Nobody is shown a call, and none is made, before its id is stored. */
  #commit(step: Step): Promise<void> {
    const { transcript, outcome } = this.turn;
    const ids = callsOf([step])
      .filter(isInvoked)
      .map(({ id }) => id);
    return this.#save({
      transcript: { ...transcript, steps: [...transcript.steps, step] },
      outcome: { ...outcome, invocationIds: [...outcome.invocationIds, ...ids] },
    });
  }

  /** A stateless turn has nobody to come back to, so it says what waits and ends. */
  #pause(): Ending {
    if (this.turn.kind !== 'stateless') return { status: 'waiting' };
    const waits = this.invocations.all.filter(isWaiting);
    const lines = waits.map(({ tool, id }) => `${tool} needs approval before it runs (invocation ${id}).`);
    for (const call of callsOf(this.turn.transcript.steps)) {
      if (call.result || this.invocations.get(call.id)) continue;
      call.result = refusal(notices.neverRan);
      if (isInvoked(call)) lines.push(`${call.name} was to follow it, and has not run.`);
    }
    return { status: 'completed', reply: lines.join('\n') };
  }

  async #fail(error: unknown): Promise<Ending> {
    const failure = error instanceof TurnFailure ? error : this.#asFailure(error);
    if (callsOf(this.turn.transcript.steps).some(({ result }) => !result)) await this.denyWaits();
    return { status: 'failed', error: { code: failure.code, detail: failure.message } };
  }

  /** An outage passes, so it is thrown on. A fault would only come back on every attempt, and hold up the session. */
  #asFailure(err: unknown): TurnFailure {
    const isFault =
      err instanceof ServiceError
        ? err.status < 429 && err.status !== 401
        : [TypeError, RangeError, SyntaxError].some((kind) => err instanceof kind);
    if (!isFault || this.signal.aborted) throw err;
    this.#backends.host.log.error(
      { err, turn_id: this.turn.id, request_id: this.context.requestId },
      'A turn failed',
    );
    return new TurnFailure('internal', 'The platform failed. Its log has the cause.');
  }

  async #end({ status, lastStep, ...end }: Ending) {
    const { transcript, outcome } = this.turn;
    const steps = transcript.steps.concat(lastStep ?? []);
    await this.#save({ status, transcript: { ...transcript, steps }, outcome: { ...outcome, ...end } });
    this.#backends.metrics.turnSettled(this.turn.kind, status);
  }

  /** The changes show only once they are committed. */
  async #save(changes: Partial<TurnState>) {
    const { progress, board } = this.#backends;
    const next = { ...this.turn, ...changes };
    const reports = hasEnded(next.status) ? reportsOf(next, this.invocations) : [];
    const saved = await progress.save(next, this.lease, this.#unsavedTokens, reports);
    if (saved) this.#unsavedTokens = 0;
    else this.lease.lose();
    if (!saved || next.status === 'running') this.signal.throwIfAborted();
    Object.assign(this.turn, changes, { draft: undefined });
    board.notify(next.id);
    if (next.status === 'running') return;
    this.lease.drop();
    if (saved?.followed) this.wakeQueue();
  }

  /** The executor finds a tenant by its ref, which by now may be another tenant's. */
  async #resolveTenant(): Promise<ResolvedTenant> {
    const { tenants } = this.#backends;
    const resolved =
      tenants.peek(this.turn) ??
      (await tenants.resolve(this.turn, this.context).catch((error: unknown) => {
        if (!hasCode(error, 'tenant_not_found')) throw error;
      }));
    if (resolved?.tenant.id !== this.turn.tenant_id)
      throw new TurnFailure('tenant_not_found', 'The tenant has been deleted.');
    if (resolved.tenant.suspended) throw new TurnFailure('tenant_suspended', 'The tenant is suspended.');
    return resolved;
  }
}
