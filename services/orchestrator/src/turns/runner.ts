// Runs turns in this process: those accepted here at once, and any that is due as there is room.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Lease, Leases, repeat, type Repeating } from '@toolyard/postgres';
import type { Knex } from 'knex';
import { resumeTurns } from '../store/queries.ts';
import { toState, type TurnRow, turnsTable } from '../store/rows.ts';
import type { Backends } from './backends.ts';
import { Places } from './places.ts';
import { TurnRun } from './turn-run.ts';
import type { TurnState } from './turn.ts';

const claimEveryMs = 500;
const endedWaitsEveryMs = 250;
const draftsEveryMs = 100;
const maxClaimed = 64;
const handOverAfterMs = 5000;

// A queued turn runs after those before it. Should two replicas still pick the same session, the index
// `one_running_turn` fails one claim.
const isNextInSession = `(status <> 'queued' or kind <> 'chat' or not exists (
  select from orchestrator.turns as other
  where other.session_id = turns.session_id and other.kind = 'chat' and other.status in ('queued', 'running')
    and (other.status = 'running' or other.position < turns.position)))`;

export class Runner {
  readonly leases: Leases<TurnRow>;
  readonly places: Places;
  readonly #backends: Backends;
  readonly #runs = new Map<TurnRun, Promise<void>>();
  readonly #claiming: Repeating;
  readonly #chores: Repeating[];
  #acknowledged: string[] = [];

  constructor(backends: Backends) {
    const { db, log } = backends.host;
    this.#backends = backends;
    this.places = new Places(backends.settings.TOOLYARD_MAX_RUNNING_TURNS);
    this.leases = new Leases(db, { table: turnsTable, log });
    this.#claiming = repeat({ name: 'claim turns', everyMs: claimEveryMs, log }, () => this.#claim());
    this.#chores = [
      repeat({ name: 'resume turns', everyMs: endedWaitsEveryMs, log }, (signal) => this.#resume(signal)),
      repeat({ name: 'publish drafts', everyMs: draftsEveryMs, log }, () =>
        backends.drafts.publish([...this.#runs.keys()]),
      ),
    ];
  }

  get running(): number {
    return this.#runs.size;
  }

  /** Looks for due turns now. */
  readonly wake = (): void => this.#claiming.wake();

  start(turn: TurnState, lease: Lease, attempts = 0): void {
    const leave = this.places.take(turn);
    const run = new TurnRun(this.#backends, turn, lease, this.wake);
    const work = turn.status === 'cancelled' ? this.#sweepCancelled(run) : run.run(attempts);
    const done = work
      .catch((err: unknown) => {
        const fields = { err, turn_id: turn.id, request_id: run.context.requestId };
        this.#backends.host.log.error(fields, 'A turn was interrupted and will be taken up again');
      })
      .finally(() => {
        lease.drop();
        if (this.places.roomFor(turn) === 0) this.wake();
        leave();
        this.#runs.delete(run);
      });
    this.#runs.set(run, done);
  }

  /** Stops the turn's run, if it is here. Elsewhere it stops at its next write or renewal. */
  interrupt(id: string): void {
    for (const run of this.#runs.keys()) if (run.turn.id === id) run.lease.lose();
    this.#backends.board.notify(id);
  }

  /** Gives running turns a moment to end, then hands the rest to whoever claims them next. */
  async stop(): Promise<void> {
    await Promise.all([this.#claiming, ...this.#chores].map((chore) => chore.stop()));
    const patience = new AbortController();
    await Promise.race([Promise.all(this.#runs.values()), sleep(handOverAfterMs, undefined, patience)]);
    patience.abort();
    const { db } = this.#backends.host;
    const leases = [...this.#runs.keys()].map(({ lease }) => lease);
    for (const lease of leases) lease.lose();
    await this.leases.stop();
    await Promise.all(leases.map((lease) => lease.release(db, { due_at: db.fn.now() })));
  }

  async #claim() {
    const { host, board } = this.#backends;
    // While the process drains, its callers may still be waiting on turns that no other replica would run.
    const only = host.stopping.aborted ? board.watchedIds : undefined;
    const { room, fullPartners, fullTenants } = this.places.vacancies();
    const limit = Math.min(room, maxClaimed);
    if (limit <= 0 || only?.length === 0) return;
    const claimed = await this.leases.claim(limit, {
      where: (query: Knex.QueryBuilder) =>
        (only ? query.whereIn('id', only) : query)
          .whereRaw('partner_id <> all(?) and tenant_id <> all(?)', [fullPartners, fullTenants])
          .whereRaw(isNextInSession),
      set: {
        status: host.db.raw(`case when status = 'queued' then 'running' else status end`),
        attempts: host.db.raw('attempts + 1'),
      },
    });
    for (const { row, lease } of claimed) this.start(toState(row), lease, row.attempts);
    if (claimed.length === limit) this.wake();
  }

  async #sweepCancelled(run: TurnRun) {
    await run.denyWaits();
    await run.lease.release(this.#backends.host.db);
  }

  async #resume(signal: AbortSignal) {
    const { turnCalls, host } = this.#backends;
    const { waits } = await turnCalls.pollEndedWaits(
      { acknowledged_invocation_ids: this.#acknowledged },
      { signal },
    );
    this.#acknowledged = [];
    if (waits.length === 0) return;
    // A running turn may have seen the call wait, and be about to say so. Its wait is named again next time.
    const running = await resumeTurns(
      host.db,
      waits.map(({ turn_id }) => turn_id),
    );
    this.#acknowledged = waits
      .filter(({ turn_id }) => !running.includes(turn_id))
      .map(({ invocation_id }) => invocation_id);
    this.wake();
  }
}
