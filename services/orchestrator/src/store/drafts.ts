// Carries the text of a step, while it is written, to streams on other replicas.
// Such a stream asks for it by leaving an empty draft in the row, so a turn that has none costs no write.
import { Batcher, type Lease, rowSet } from '@toolyard/postgres';
import type { Knex } from 'knex';
import type { Draft, TurnState } from '../turns/turn.ts';
import { toState, type TurnRow } from './rows.ts';

interface Follower {
  id: string;
  wantsDrafts: boolean;
}

interface Writer {
  turn: TurnState;
  lease: Lease;
}

// Both leave out a row that is being saved: waiting for it could deadlock with the group commit.
const follow = `
  with asked as (
    update orchestrator.turns set draft_json = '{"id":"","text":""}' where id = any(array(
      select id from orchestrator.turns where id = any(:streamed) and status = 'running' and draft_json is null
      for no key update skip locked))
  )
  select * from orchestrator.turns where id = any(:ids)`;
const save = `
  update orchestrator.turns as turn set draft_json = batch.draft_json from ?
  where turn.id = batch.id and turn.lease_token = batch.lease_token and turn.id = any(array(
    select id from orchestrator.turns where id = any(?) for no key update skip locked))`;

export class Drafts {
  readonly #db: Knex;
  readonly #reads: Batcher<Follower, TurnRow | undefined>;
  readonly #wanted = new WeakSet<TurnState>();
  readonly #saved = new WeakSet<Draft>();

  constructor(db: Knex) {
    this.#db = db;
    this.#reads = new Batcher({
      maxItems: 64,
      async write(followers) {
        const { rows } = await db.raw<{ rows: TurnRow[] }>(follow, {
          ids: followers.map(({ id }) => id),
          streamed: followers.flatMap(({ id, wantsDrafts }) => (wantsDrafts ? id : [])),
        });
        return followers.map(({ id }) => rows.find((row) => row.id === id));
      },
    });
  }

  /** A turn that may be running elsewhere, with its latest draft. */
  async read(follower: Follower): Promise<TurnState | undefined> {
    const row = await this.#reads.add(follower);
    return row && toState(row);
  }

  /** Whether a stream on another replica has asked for this turn's drafts. */
  areWanted(turn: TurnState): boolean {
    return this.#wanted.has(turn);
  }

  /** Stores the drafts that have been asked for and have grown. */
  async publish(writers: Writer[]): Promise<void> {
    await this.#findWanted(
      writers.flatMap(({ turn }) => (turn.draft && !this.#wanted.has(turn) ? turn : [])),
    );
    const due = writers.flatMap(({ turn, turn: { id, draft }, lease }) =>
      draft && this.#wanted.has(turn) && !this.#saved.has(draft) ? { id, draft, lease } : [],
    );
    if (due.length === 0) return;
    const rows = due.map(({ id, lease, draft }) => ({
      id,
      lease_token: lease.token,
      draft_json: JSON.stringify(draft),
    }));
    const { rowCount } = await this.#db.raw<{ rowCount: number }>(save, [
      rowSet(this.#db, { id: 'uuid', lease_token: 'uuid', draft_json: 'text' }, rows),
      due.map(({ id }) => id),
    ]);
    if (rowCount === due.length) for (const { draft } of due) this.#saved.add(draft);
  }

  async #findWanted(turns: TurnState[]) {
    if (turns.length === 0) return;
    const { rows } = await this.#db.raw<{ rows: { id: string }[] }>(
      'select id from orchestrator.turns where id = any(?) and draft_json is not null',
      [turns.map(({ id }) => id)],
    );
    const asked = new Set(rows.map(({ id }) => id));
    for (const turn of turns) if (asked.has(turn.id)) this.#wanted.add(turn);
  }
}
