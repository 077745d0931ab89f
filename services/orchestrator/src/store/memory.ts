// What a session remembers from one turn to the next. Only its running turn changes that.
import type { TurnStatus } from '@toolyard/contracts';
import { Batcher, rowSet } from '@toolyard/postgres';
import type { Knex } from 'knex';
import type { Outcome, Transcript, TurnState } from '../turns/turn.ts';

export interface PastTurn {
  id: string;
  position: number;
  status: TurnStatus;
  model: string;
  message: string;
  transcript: Transcript;
  outcome: Pick<Outcome, 'reply' | 'error'>;
  /** Roughly its characters in a prompt. */
  length: number;
}

/** The tools on offer from a catalog that is too large to offer whole. */
export interface Offer {
  configuration: string;
  names: string[];
}

export interface Recollection {
  /** Oldest first. */
  turns: PastTurn[];
  /** Those that have ended since the chat last heard. */
  tasks: PastTurn[];
  offer: Offer | undefined;
}

interface Row {
  asker: string;
  kind: 'session' | 'chat' | 'task';
  id: string;
  position: number;
  status: TurnStatus;
  model: string;
  message_json: string;
  json: string | null;
  outcome_json: string | null;
}

// `history_from` keeps the read within the budget. The limits are for turns that were cancelled before they ran.
const recall = `
  select batch.id as asker, past.* from ?, lateral (
    select history_from, offer_json from orchestrator.sessions where id = batch.session_id limit 1
  ) as session, lateral (
    (select kind, id, position, status, model, message_json, transcript_json as json, outcome_json
     from orchestrator.turns
     where session_id = batch.session_id and position >= history_from and position < batch.position and kind = 'chat'
     order by position desc limit 2000)
    union all
    (select kind, id, position, status, model, message_json, null, outcome_json from orchestrator.turns
     where session_id = batch.session_id and kind = 'task' and (reported_in is null or reported_in = batch.id)
       and status in ('completed', 'failed', 'cancelled')
     limit 10)
    union all
    select 'session', null, 0, null, null, null, offer_json, null where offer_json is not null
  ) as past`;

export class Memory {
  readonly #db: Knex;
  readonly #batcher: Batcher<TurnState, Row[]>;

  constructor(db: Knex) {
    this.#db = db;
    this.#batcher = new Batcher({
      maxItems: 32,
      async write(turns) {
        const { rows } = await db.raw<{ rows: Row[] }>(recall, [
          rowSet<TurnState>(db, { id: 'uuid', session_id: 'uuid', position: 'bigint' }, turns),
        ]);
        return turns.map(({ id }) => rows.filter(({ asker }) => asker === id));
      },
    });
  }

  async recall(turn: TurnState): Promise<Recollection> {
    const rows = (await this.#batcher.add(turn)).sort((a, b) => a.position - b.position);
    const offer = rows.find(({ kind }) => kind === 'session')?.json;
    return {
      turns: rows.filter(({ kind }) => kind === 'chat').map(toPastTurn),
      tasks: rows.filter(({ kind }) => kind === 'task').map(toPastTurn),
      offer: offer ? (JSON.parse(offer) as Offer) : undefined,
    };
  }

  async forgetBefore(sessionId: string, position: number): Promise<void> {
    await this.#db('orchestrator.sessions').where({ id: sessionId }).update({ history_from: position });
  }

  async keepOffer(sessionId: string, offer: Offer): Promise<void> {
    await this.#db('orchestrator.sessions')
      .where({ id: sessionId })
      .update({ offer_json: JSON.stringify(offer) });
  }

  async markReported(taskIds: string[], turnId: string): Promise<void> {
    await this.#db('orchestrator.turns').whereIn('id', taskIds).update({ reported_in: turnId });
  }
}

function toPastTurn({ id, position, status, model, message_json, json, outcome_json }: Row): PastTurn {
  return {
    id,
    position,
    status,
    model,
    message: JSON.parse(message_json) as string,
    transcript: json ? (JSON.parse(json) as Transcript) : { steps: [] },
    outcome: outcome_json ? (JSON.parse(outcome_json) as Outcome) : {},
    length: message_json.length + (json?.length ?? 0),
  };
}
