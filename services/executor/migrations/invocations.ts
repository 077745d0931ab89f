import type { Migration } from '@toolyard/postgres';

export const invocations: Migration = {
  name: '001_invocations',
  async up(db) {
    await db.raw(`
      create table executor.invocations (
        id uuid primary key,
        partner_id uuid not null,
        tenant_id uuid not null,
        created_at timestamptz not null,
        attempts integer not null,
        duration_ms integer,
        expose_result boolean not null,
        -- A turn waits for this call, or has yet to acknowledge that the wait has ended.
        wakes_turn boolean,
        tenant_ref text not null,
        tool text collate "C" not null,
        tool_version text,
        server_id uuid,
        retry text not null,
        status text collate "C" not null,
        arguments_json text,
        result_json text,
        error_code text,
        error_detail text,
        note text,
        user_id text collate "C",
        session_id uuid,
        turn_id uuid,
        idempotency_key text collate "C",
        request_digest text,
        request_id text,
        traceparent text,
        expires_at timestamptz,
        due_at timestamptz,
        lease_token uuid
      );

      -- Every call pays for these four and the primary key. Lists are not ordered by id alone, or the planner would
      -- walk the primary key through other partners' rows for one that has many.
      create index on executor.invocations (partner_id, created_at, id);
      create index on executor.invocations (tenant_id, created_at, id);
      create index on executor.invocations (partner_id, tool, created_at, id);
      create index on executor.invocations (tenant_id, tool, created_at, id);

      -- A plain read that succeeds is in none of the rest, unless it names a user.
      create index on executor.invocations (partner_id, status, created_at, id) where status not in ('succeeded', 'running');
      create index on executor.invocations (tenant_id, status, created_at, id) where status not in ('succeeded', 'running');
      create index on executor.invocations (tenant_id, user_id) where user_id is not null;
      create unique index on executor.invocations (tenant_id, idempotency_key) where idempotency_key is not null;
      create index on executor.invocations (due_at) where due_at is not null;
      create index on executor.invocations (expires_at) where expires_at is not null;
      create index on executor.invocations (created_at) where wakes_turn and expires_at is null;
    `);
  },
  down: (db) => db.schema.dropTable('executor.invocations'),
};
