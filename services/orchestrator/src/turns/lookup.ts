// Finds what a request names, and nothing that belongs to another tenant or end user.
import type { Turn } from '@toolyard/contracts';
import type { Page } from '@toolyard/postgres';
import type { ResolvedTenant, TenantAddress } from '@toolyard/registry-cache';
import type { CallContext } from '@toolyard/rpc';
import { ServiceError } from '@toolyard/service-error';
import { sessionNotFound, type SessionRow } from '../sessions.ts';
import { findTurn } from '../store/queries.ts';
import type { Backends } from './backends.ts';
import { turnNotFound } from './follow.ts';
import { Invocations } from './invocations.ts';
import { toTurn } from './present.ts';
import type { TurnState, TurnSummary } from './turn.ts';

export interface Asker extends TenantAddress {
  acting_user_id?: string | undefined;
}

export class Lookup {
  readonly tenant: ResolvedTenant;
  readonly forEndUser: boolean;
  readonly #backends: Backends;
  readonly #userId: string | undefined;

  static async for(backends: Backends, asker: Asker, context: CallContext): Promise<Lookup> {
    const tenant = backends.tenants.peek(asker) ?? (await backends.tenants.resolve(asker, context));
    return new Lookup(backends, tenant, asker.acting_user_id);
  }

  private constructor(backends: Backends, tenant: ResolvedTenant, userId: string | undefined) {
    this.#backends = backends;
    this.#userId = userId;
    this.tenant = tenant;
    this.forEndUser = userId !== undefined;
  }

  async session(id: string, options: { cached: boolean }): Promise<SessionRow> {
    const session = await this.#backends.sessions.find(id, options);
    if (!session || !this.#owns(session)) throw sessionNotFound();
    return session;
  }

  async turn({ session_id, turn_id }: { session_id: string; turn_id: string }): Promise<TurnState> {
    const turn = await this.find(turn_id);
    if (turn?.session_id === session_id) return turn;
    await this.session(session_id, { cached: false });
    throw turnNotFound();
  }

  async task(id: string): Promise<TurnState> {
    const task = await this.find(id);
    if (task?.kind !== 'task') throw new ServiceError(404, 'task_not_found', 'There is no such task.');
    return task;
  }

  async find(id: string): Promise<TurnState | undefined> {
    const { board, host } = this.#backends;
    const turn = board.get(id)?.turn ?? (await findTurn(host.db, id));
    return turn && this.#owns(turn) ? turn : undefined;
  }

  async show(turn: TurnSummary): Promise<Turn> {
    return (await this.showPage({ data: [turn], next_cursor: undefined })).data[0]!;
  }

  async showPage({ data, next_cursor }: Page<TurnSummary>): Promise<Page<Turn>> {
    // A turn that runs here changes in place, and must not be shown as ended with the invocations of before.
    const turns = data.map((turn) => ({ ...turn }));
    const ids = turns.flatMap(({ outcome }) => outcome.invocationIds);
    const invocations = await new Invocations(this.#backends, this.tenant.tenant.id).fetch(ids);
    return { data: turns.map((turn) => toTurn(turn, invocations, this.forEndUser)), next_cursor };
  }

  #owns({ tenant_id, user_id }: { tenant_id: string; user_id: string | undefined }): boolean {
    return tenant_id === this.tenant.tenant.id && (!this.forEndUser || user_id === this.#userId);
  }
}
