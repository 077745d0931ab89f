import type { Migration } from '@toolyard/postgres';

export const accounts: Migration = {
  name: '001_accounts',
  async up(db) {
    await db.raw(`
      create table registry.partners (
        id uuid primary key,
        name text not null,
        allowed_hosts text[] not null,
        allowed_origins text[] not null,
        retention_days integer not null default 30,
        limits jsonb not null default '{}',
        policies_revision integer not null default 0,
        created_at timestamptz not null default now()
      );

      create table registry.tenants (
        id uuid primary key,
        partner_id uuid not null references registry.partners,
        ref text collate "C" not null,
        name text,
        -- Lower-cased by the service, since the database's locale may know only ASCII.
        lower_ref text collate "C" not null,
        lower_name text collate "C",
        instructions text,
        suspended boolean not null default false,
        builtins jsonb not null default '{}',
        created_at timestamptz not null default now(),
        unique (partner_id, ref)
      );
      create index on registry.tenants (partner_id, lower_ref);
      create index on registry.tenants (partner_id, lower_name) where lower_name is not null;

      create table registry.keys (
        id uuid primary key,
        kind text not null,
        hash bytea not null unique,
        prefix text not null,
        partner_id uuid not null references registry.partners,
        tenant_id uuid references registry.tenants on delete cascade,
        user_id text,
        made_by uuid references registry.keys on delete cascade,
        expires_at timestamptz,
        created_at timestamptz not null default now()
      );
      create index on registry.keys (partner_id, id) where kind = 'partner';
      create index on registry.keys (tenant_id, id) where kind = 'agent';
      create index on registry.keys (tenant_id, user_id) where tenant_id is not null;
      create index on registry.keys (made_by) where made_by is not null;
      create index on registry.keys (expires_at) where expires_at is not null;

      create table registry.erasures (
        id uuid primary key,
        tenant_id uuid not null,
        user_id text,
        pending_followers text[] not null,
        created_at timestamptz not null default now()
      );
      create index on registry.erasures (id) where pending_followers <> '{}';
      create index on registry.erasures (tenant_id, user_id);

      create table registry.changes (
        id uuid primary key,
        transaction_id xid8 not null default pg_current_xact_id(),
        changes_json text not null,
        created_at timestamptz not null default now()
      );
      create index on registry.changes (transaction_id);
    `);
  },
  async down(db) {
    await db.raw(
      'drop table registry.changes, registry.erasures, registry.keys, registry.tenants, registry.partners',
    );
  },
};
