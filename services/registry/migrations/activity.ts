import type { Migration } from '@toolyard/postgres';

export const activity: Migration = {
  name: '003_activity',
  async up(db) {
    await db.raw(`
      create table registry.report_batches (
        id uuid primary key,
        created_at timestamptz not null default now()
      );
      create index on registry.report_batches (created_at);

      create table registry.events (
        id uuid primary key,
        partner_id uuid not null,
        tenant_id uuid,
        tenant_ref text,
        user_id text,
        type text not null,
        data_json text not null,
        created_at timestamptz not null
      );
      create index on registry.events (partner_id, id);
      create index on registry.events (partner_id, type, id);
      create index on registry.events (partner_id, created_at);
      create index on registry.events (tenant_id, user_id);

      -- What a partner was last told about something that many merchants share.
      create table registry.event_topics (
        topic text primary key,
        type text,
        told_at timestamptz,
        times integer,
        expires_at timestamptz not null default 'epoch'
      );

      create table registry.webhooks (
        id uuid primary key,
        partner_id uuid not null references registry.partners,
        url text not null,
        events text[] not null,
        secret text not null,
        created_at timestamptz not null default now()
      );
      create index on registry.webhooks (partner_id, id);

      create table registry.deliveries (
        id uuid primary key default gen_random_uuid(),
        webhook_id uuid not null references registry.webhooks on delete cascade,
        event_id uuid not null references registry.events on delete cascade,
        event_type text not null,
        status text not null default 'pending',
        attempts integer not null default 0,
        last_error text,
        created_at timestamptz not null default now(),
        due_at timestamptz default now(),
        lease_token uuid,
        unique (webhook_id, event_id)
      );
      create index on registry.deliveries (event_id);
      create index on registry.deliveries (webhook_id, due_at) where due_at is not null;
      create index on registry.deliveries (webhook_id) where lease_token is not null;

      create table registry.usage (
        partner_id uuid not null,
        day date not null,
        tenant_id uuid not null,
        tenant_ref text not null,
        turns bigint not null,
        calls bigint not null,
        input_tokens bigint not null,
        output_tokens bigint not null,
        primary key (partner_id, day, tenant_id)
      );
      create index on registry.usage (tenant_id);

      create table registry.audit_entries (
        id uuid primary key,
        partner_id uuid not null,
        tenant_id uuid,
        tenant_ref text,
        user_id text,
        actor text not null,
        action text not null,
        target text not null,
        detail_json text,
        created_at timestamptz not null
      );
      create index on registry.audit_entries (partner_id, created_at, id);
      create index on registry.audit_entries (tenant_id, user_id);
    `);
  },
  async down(db) {
    await db.raw(`
      drop table registry.audit_entries, registry.usage, registry.deliveries, registry.webhooks,
        registry.event_topics, registry.events, registry.report_batches
    `);
  },
};
