import { createOutboxTable } from '@toolyard/outbox';
import type { Migration } from '@toolyard/postgres';

// Columns named `*_json` hold JSON as text, in which any string survives.
export const conversations: Migration = {
  name: '001_conversations',
  async up(db) {
    await db.raw(`
      create table orchestrator.sessions (
        id uuid primary key,
        partner_id uuid not null,
        tenant_id uuid not null,
        user_id text not null,
        chat_id text,
        device_tools_json text not null,
        -- The position of the oldest turn that the model is still shown.
        history_from bigint not null default 0,
        offer_json text,
        created_at timestamptz not null default now()
      );
      create unique index on orchestrator.sessions (tenant_id, user_id, chat_id);
      create index on orchestrator.sessions (partner_id, created_at);

      create table orchestrator.turns (
        id uuid primary key,
        position bigint generated always as identity,
        kind text not null check (kind in ('chat', 'task', 'stateless')),
        -- A task has that of the chat that started it. A stateless turn's has no row.
        session_id uuid not null,
        partner_id uuid not null,
        tenant_id uuid not null,
        tenant_ref text not null,
        user_id text,
        -- Counts the user's turns, so that their rate is one look-up.
        user_turn bigint,
        idempotency_key text,
        request_digest text,
        status text not null,
        model text not null,
        prompt_version text not null,
        configuration text not null,
        message_json text not null,
        briefing_json text not null,
        transcript_json text not null default '{"steps":[]}',
        outcome_json text,
        -- The text of a slow step so far, for streams on other replicas.
        draft_json text,
        unsettled_writes_json text,
        -- The turn that told the chat of this task's end.
        reported_in uuid,
        -- Claims since the last progress.
        attempts integer not null default 0,
        due_at timestamptz,
        lease_token uuid,
        created_at timestamptz not null default now()
      );
      create index on orchestrator.turns (session_id, position);
      create index on orchestrator.turns (tenant_id, user_id, user_turn);
      create index on orchestrator.turns (partner_id, created_at);
      create index on orchestrator.turns (due_at) where due_at is not null;
      create unique index one_running_turn on orchestrator.turns (session_id)
        where status = 'running' and kind = 'chat';
      create index open_turns on orchestrator.turns (session_id) where status in ('queued', 'running', 'waiting');
      create unique index on orchestrator.turns (tenant_id, idempotency_key) where idempotency_key is not null;
      create index on orchestrator.turns (tenant_id, request_digest, position) where kind = 'stateless';
      create index unsettled_writes on orchestrator.turns (session_id) where unsettled_writes_json is not null;
      create index on orchestrator.turns (tenant_id, position) where kind = 'task';
      create index on orchestrator.turns (tenant_id, user_id, position) where kind = 'task';
      create index on orchestrator.turns (session_id, reported_in) where kind = 'task';

      create table orchestrator.configurations (
        digest text primary key,
        body_json text not null,
        used_at timestamptz not null default now()
      );

      create table orchestrator.daily_tokens (
        tenant_id uuid primary key,
        day date not null,
        tokens bigint not null
      );
    `);
    await createOutboxTable(db, 'orchestrator');
  },
  async down(db) {
    for (const table of ['outbox', 'daily_tokens', 'configurations', 'turns', 'sessions']) {
      await db.schema.withSchema('orchestrator').dropTable(table);
    }
  },
};
