// What one run of a turn shows its model: the history, the system prompt and the tools.
import type { LanguageModelV3Prompt } from '@ai-sdk/provider';
import type { CallContext } from '@toolyard/rpc';
import { type Dialect, dialectOf } from '../model/providers.ts';
import { notices } from '../prompts/notices.ts';
import { deviceToolsOf } from '../sessions.ts';
import type { Offer, PastTurn, Recollection } from '../store/memory.ts';
import { findTurn } from '../store/queries.ts';
import { describeInvocation, type Image, quote, refusal, type ResultLimits } from '../tools/results.ts';
import { prepareTool, type Tool } from '../tools/tool.ts';
import { Toolbox } from '../tools/toolbox.ts';
import type { Backends } from './backends.ts';
import { buildPrompt, lengthOf, suppliedHistory, trimHistory } from './history.ts';
import { Invocations } from './invocations.ts';
import { type Call, type CallResult, callsOf, hasEnded, taskIdOf, type TurnState } from './turn.ts';

const toolsAtFirst = 24;
const toolsPerSearch = 8;
const maxQueryLength = 500;
const maxTaskBytes = 8192;
// Within what every provider takes in one request.
const maxImages = { count: 20, length: 12 * 1024 * 1024 };

export class Scene {
  readonly toolbox: Toolbox;
  readonly dialect: Dialect;
  /** By call id, oldest first. */
  readonly #images = new Map<string, Image[]>();
  readonly #backends: Backends;
  readonly #turn: TurnState;
  readonly #context: CallContext;
  #history: PastTurn[] = [];
  #hasForgotten = false;

  static async set(backends: Backends, turn: TurnState, context: CallContext): Promise<Scene> {
    const isChat = turn.kind === 'chat';
    const [configuration, session, recollection] = await Promise.all([
      backends.configurations.load(turn.configuration),
      isChat ? backends.sessions.find(turn.session_id, { cached: true }) : undefined,
      isChat
        ? backends.memory.recall(turn)
        : { turns: suppliedHistory(turn.briefing.messages ?? [], turn.model), tasks: [], offer: undefined },
    ]);
    const deviceTools = (session ? deviceToolsOf(session) : [])
      .filter(({ name }) => !configuration.tools.has(name))
      .map((spec) => prepareTool(spec, dialectOf(turn.model)));
    const toolbox = new Toolbox(configuration, deviceTools, turn.user_id !== undefined, backends.settings);
    const scene = new Scene(backends, turn, context, toolbox);
    await scene.#recall(recollection);
    return scene;
  }

  private constructor(backends: Backends, turn: TurnState, context: CallContext, toolbox: Toolbox) {
    this.#backends = backends;
    this.#turn = turn;
    this.#context = context;
    this.toolbox = toolbox;
    this.dialect = dialectOf(turn.model);
  }

  prompt(): LanguageModelV3Prompt {
    return buildPrompt(
      this.toolbox.systemPrompt(this.#turn.briefing.instructions),
      this.#history,
      this.#turn,
      {
        images: this.#images,
        budget: this.#backends.settings.TOOLYARD_MAX_HISTORY_LENGTH,
      },
    );
  }

  /** The results of one step share the history's budget. */
  resultLimits(callsInStep = 1): ResultLimits {
    const { TOOLYARD_MAX_SHOWN_RESULT_BYTES: each, TOOLYARD_MAX_HISTORY_LENGTH: all } =
      this.#backends.settings;
    return { maxBytes: Math.min(each, Math.ceil(all / callsInStep)), imageTypes: this.dialect.imageTypes };
  }

  /** The oldest make room for them. */
  showImages(callId: string, images: Image[]): void {
    this.#images.set(callId, images);
    for (const oldest of this.#images.keys()) {
      const shown = [...this.#images.values()].flat();
      const length = shown.reduce((sum, { data }) => sum + data.length, 0);
      if (shown.length <= maxImages.count && length <= maxImages.length) return;
      this.#images.delete(oldest);
    }
  }

  /** Shows less of what a provider may have refused. False if nothing is left to try. */
  lighten(failureCode: string): boolean {
    const isTooLong = failureCode === 'model_context_exceeded';
    const history = this.#history;
    if (this.#images.size > 0 && (isTooLong || failureCode === 'model_refused')) this.#images.clear();
    else if (isTooLong && history.length > 0)
      this.#keep(history.length > 1 ? trimHistory(history, lengthOf(history) / 2) : []);
    else return false;
    return true;
  }

  /** Only once the model has answered, so that a message too long for it costs the session nothing. */
  async storeWhatIsForgotten(): Promise<void> {
    if (!this.#hasForgotten || this.#turn.kind !== 'chat') return;
    this.#hasForgotten = false;
    await this.#backends.memory.forgetBefore(
      this.#turn.session_id,
      (this.#history[0] ?? this.#turn).position,
    );
  }

  /** What it finds is offered from now on. */
  async search(query: string, limit = toolsPerSearch): Promise<Tool[]> {
    const { partner_id, tenant_ref, kind, session_id, configuration } = this.#turn;
    const { data } = await this.#backends.catalog.searchCatalog(
      {
        partner_id,
        tenant_ref,
        context: kind === 'task' ? 'task' : 'chat',
        q: query.trim().slice(0, maxQueryLength).replaceAll('\0', ' '),
        limit,
      },
      this.#context,
    );
    const found = this.toolbox.offer(data.map(({ name }) => name));
    if (kind === 'chat' && this.toolbox.isPartial) {
      await this.#backends.memory.keepOffer(session_id, { configuration, names: this.toolbox.chosenNames });
    }
    return found;
  }

  async #recall({ turns, tasks, offer }: Recollection) {
    this.#history = turns;
    this.#keep(trimHistory(turns, this.#backends.settings.TOOLYARD_MAX_HISTORY_LENGTH));
    await this.storeWhatIsForgotten();
    await this.#updateOpenCalls();
    if (tasks.length > 0 && this.#turn.transcript.steps.length === 0) await this.#hearOf(tasks);
    if (this.toolbox.isPartial) await this.#chooseTools(offer);
  }

  #keep(kept: PastTurn[]) {
    this.#hasForgotten ||= kept.length < this.#history.length;
    this.#history = kept;
  }

  /** An earlier turn's call may have waited, been cut off by a cancel, or been resolved since. */
  async #updateOpenCalls() {
    const open = this.#history.flatMap((turn) =>
      callsOf(turn.transcript.steps).flatMap((call) =>
        !call.result || call.result.inDoubt ? { call, turn } : [],
      ),
    );
    if (open.length === 0) return;
    const invocations = new Invocations(this.#backends, this.#turn.tenant_id);
    await invocations.fetch(open.map(({ call }) => call.id));
    for (const { call, turn } of open) {
      const invocation = invocations.get(call.id);
      if (!invocation) call.result ??= await this.#resultWithoutReceipt(call, turn);
      else if (invocations.isLeftOut(call.id)) call.result = { text: notices.forgottenResult };
      else call.result = describeInvocation(invocation, { ...this.resultLimits(), imageTypes: [] }).result;
    }
  }

  async #resultWithoutReceipt({ id, name }: Call, turn: PastTurn): Promise<CallResult> {
    const task = name === 'create_task' && (await findTurn(this.#backends.host.db, taskIdOf(turn.id, id)));
    if (task) return { text: notices.taskStarted(task.id) };
    return hasEnded(turn.status) ? refusal(notices.neverRan) : { text: notices.heldBack };
  }

  async #hearOf(tasks: PastTurn[]) {
    const reports = tasks.map(({ id, status, outcome }) => {
      const report = outcome.reply ?? outcome.error?.detail ?? '';
      return `${notices.taskEnded(id, status)}\n${quote('task_result', report, maxTaskBytes)}`;
    });
    this.#turn.transcript.news = reports.join('\n');
    await this.#backends.memory.markReported(
      tasks.map(({ id }) => id),
      this.#turn.id,
    );
  }

  async #chooseTools(offer: Offer | undefined) {
    const { configuration, message, transcript } = this.#turn;
    if (offer) this.toolbox.offer(offer.names);
    if (offer?.configuration !== configuration)
      await this.search(this.#history[0]?.message ?? message, toolsAtFirst);
    for (const { found } of callsOf(transcript.steps)) if (found) this.toolbox.offer(found);
  }
}
