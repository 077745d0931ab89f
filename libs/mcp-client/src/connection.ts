import type { Egress } from '@toolyard/egress';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '@toolyard/json';
import { Cutoff } from './cutoff.ts';
import { asFault, Fault } from './fault.ts';
import { handshake, modernLink, modernMeta, type Remembered } from './handshake.ts';
import { routingHeaders, type HeaderBinding } from './header-bindings.ts';
import type { Budget, Link } from './link.ts';
import { answered, failed, type CallOutcome } from './outcome.ts';
import { diagnose } from './recovery.ts';
import type { CallLimits } from './settings.ts';
import { modernRevision, Wire, type Endpoint } from './wire.ts';

export interface ToolCall {
  /** The server's own name for the tool. */
  name: string;
  /** A valid JSON object, which is sent byte for byte. */
  argumentsJson: string;
  /** From `findHeaderBindings`, once per distinct schema. Only 2026 servers are sent them. */
  headerBindings?: HeaderBinding[] | undefined;
  /** Goes into `params._meta`. */
  meta?: Record<string, Json | undefined> | undefined;
  /** The W3C trace context of the call, which goes into `params._meta.traceparent`. */
  traceparent?: string | undefined;
  /** Goes into the `Idempotency-Key` header. */
  idempotencyKey?: string | undefined;
  /** For everything, a handshake included. */
  timeoutMs: number;
  signal?: AbortSignal | undefined;
}

const maxRounds = 10;

/** One tenant's way to one server under one token. It connects on the first call, and is small while idle. */
export class ServerConnection {
  readonly #wire: Wire;
  readonly #maxBytes: number;
  #remembered: Remembered;
  #link: Link | undefined;
  #opening: Promise<Link> | undefined;
  #callsInFlight = 0;
  #closed = false;

  constructor(egress: Egress, endpoint: Endpoint, limits: CallLimits) {
    this.#wire = new Wire(egress, endpoint);
    this.#maxBytes = limits.TOOLYARD_MAX_RESULT_BYTES;
    this.#remembered = { protocolVersion: endpoint.protocolVersion, transport: endpoint.transport };
    if (endpoint.protocolVersion === modernRevision) this.#link = modernLink(this.#wire);
  }

  /** Makes one attempt, and never rejects. It resends only what the server provably did not run. */
  async callTool(call: ToolCall): Promise<CallOutcome> {
    const budget = { cutoff: new Cutoff(call.timeoutMs, call.signal), maxBytes: this.#maxBytes };
    this.#callsInFlight++;
    try {
      const link = this.#link?.alive ? this.#link : await this.#connect(call, budget);
      return await this.#callOn(link, call, budget, true);
    } catch (error) {
      if (error instanceof Fault) return failed(error);
      // A defect of ours, at an unknown point: only doubt is safe.
      const reason = this.#wire.redactor.quote(String(error));
      const fault = new Fault('unanswered', `could not be handled (${reason})`, { sent: true });
      return failed(fault.at('tools/call'), 'in_doubt');
    } finally {
      budget.cutoff.release();
      if (--this.#callsInFlight === 0 && this.#closed) void this.close();
    }
  }

  /** Ends the session. Calls in flight, and any made later, still finish, and the last one then ends it. */
  async close(): Promise<void> {
    this.#closed = true;
    if (this.#callsInFlight > 0) return;
    await this.#opening?.catch(() => {});
    if (this.#link && this.#callsInFlight === 0) await this.#retire(this.#link);
  }

  #retire(link: Link): Promise<void> {
    if (this.#link === link) this.#link = undefined;
    return link.close();
  }

  /** All waiters share one handshake, and each stops waiting at its own cutoff. */
  async #connect({ timeoutMs }: ToolCall, { cutoff }: Budget): Promise<Link> {
    while (!this.#link?.alive) {
      if (cutoff.reached) throw cutoff.fault(false).at('the handshake');
      const joined = this.#opening !== undefined;
      this.#opening ??= this.#open(new Cutoff(timeoutMs));
      try {
        return await cutoff.race(this.#opening, false);
      } catch (error) {
        // A handshake runs on the time of the call that began it, and this call may have more.
        if (!joined || asFault(error).kind !== 'timeout') throw asFault(error).at('the handshake');
      }
    }
    return this.#link;
  }

  async #open(cutoff: Cutoff): Promise<Link> {
    try {
      const { link } = await handshake(this.#wire, this.#remembered, { cutoff, maxBytes: this.#maxBytes });
      this.#remembered = { protocolVersion: link.protocolVersion, transport: link.transport };
      return (this.#link = link);
    } finally {
      cutoff.release();
      this.#opening = undefined;
    }
  }

  async #callOn(link: Link, call: ToolCall, budget: Budget, mayResend: boolean): Promise<CallOutcome> {
    const { name, headerBindings, idempotencyKey, traceparent } = call;
    const argumentsJson = call.argumentsJson || '{}';
    const headers = link.modern ? routingHeaders(name, argumentsJson, headerBindings) : [];
    if (idempotencyKey) headers.push('idempotency-key', idempotencyKey);
    const meta = stringifyJson({
      ...call.meta,
      ...(traceparent && { traceparent }),
      ...(link.modern && modernMeta),
    });
    const params = `"name":${JSON.stringify(name)},"arguments":${argumentsJson},"_meta":${meta}`;

    for (let round = 1, state = ''; ; round++) {
      let result: Json;
      try {
        ({ result } = await link.request('tools/call', `{${params}${state}}`, headers, budget));
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        // An earlier round ran the tool's code, so no later refusal can prove that nothing happened.
        return round > 1 ? failed(error, 'in_doubt') : this.#recover(link, error, call, budget, mayResend);
      }
      if (isJsonObject(result) && (result.resultType ?? 'complete') === 'complete') {
        return answered(this.#wire.redactor.json(result) as JsonObject);
      }
      state = `,"requestState":${JSON.stringify(this.#stateForNextRound(result, round))}`;
    }
  }

  #stateForNextRound(result: Json, round: number): string {
    const { resultType, requestState, inputRequests }: JsonObject = isJsonObject(result) ? result : {};
    let problem = `answered with an unusable result: ${this.#wire.redactor.quote(stringifyJson(resultType ?? result))}`;
    if (resultType === 'input_required') {
      const stateOnly = typeof requestState === 'string' && Object.keys(inputRequests ?? {}).length === 0;
      if (stateOnly && round < maxRounds) return requestState;
      problem = stateOnly
        ? `had not finished after the limit of ${maxRounds} rounds`
        : 'asked for elicitation, sampling or roots, which this client does not offer';
    }
    throw new Fault('unanswered', problem, { sent: true }).at('tools/call');
  }

  /** Gives up a link that the fault shows to be broken, and resends on a new one if the call cannot have run. */
  async #recover(
    link: Link,
    fault: Fault,
    call: ToolCall,
    budget: Budget,
    mayResend: boolean,
  ): Promise<CallOutcome> {
    const diagnosis = diagnose(fault, link);
    if (diagnosis === 'healthy') return failed(fault);
    if (diagnosis === 'session_ended') link.alive = false;
    void this.#retire(link);
    if (mayResend && diagnosis !== 'suspect') {
      const next = await this.#connect(call, budget);
      const worthResending = diagnosis === 'session_ended' || next.protocolVersion !== link.protocolVersion;
      if (worthResending) return this.#callOn(next, call, budget, false);
    }
    return failed(fault, diagnosis === 'session_ended' && !fault.unauthorized ? 'not_run' : undefined);
  }
}
