import type { Invocation } from '@toolyard/contracts';
import type { Backends } from './backends.ts';

// Each result can be 4 MiB, and one answer must fit a gRPC message.
const invocationsPerRequest = 12;

/** Invocations by id. A turn can make hundreds, so their results are held only up to a total length. */
export class Invocations {
  readonly #turnCalls: Backends['turnCalls'];
  readonly #tenantId: string;
  readonly #byId = new Map<string, Invocation>();
  readonly #leftOut = new Set<string>();
  #room: number;

  constructor({ turnCalls, settings }: Backends, tenantId: string) {
    this.#turnCalls = turnCalls;
    this.#tenantId = tenantId;
    this.#room = settings.TOOLYARD_MAX_TURN_RESULTS_LENGTH;
  }

  get(id: string): Invocation | undefined {
    return this.#byId.get(id);
  }

  get all(): Invocation[] {
    return [...this.#byId.values()];
  }

  /** Whether it has a result that there was no room for. */
  isLeftOut(id: string): boolean {
    return this.#leftOut.has(id);
  }

  add(invocation: Invocation): void {
    const { id, result_json = '' } = invocation;
    this.#room += this.get(id)?.result_json?.length ?? 0;
    const fits = result_json.length <= this.#room;
    if (fits) this.#room -= result_json.length;
    else this.#leftOut.add(id);
    this.#byId.set(id, fits ? invocation : { ...invocation, result_json: undefined });
  }

  /** Adds those of them that exist, as they are now. */
  async fetch(ids: string[]): Promise<this> {
    for (let from = 0; from < ids.length; from += invocationsPerRequest) {
      const { invocations } = await this.#turnCalls.getTurnCalls({
        tenant_id: this.#tenantId,
        invocation_ids: ids.slice(from, from + invocationsPerRequest),
      });
      for (const invocation of invocations) this.add(invocation);
    }
    return this;
  }
}
