import type { Migration } from '@toolyard/postgres';

export const toolServers: Migration = {
  name: '002_tool_servers',
  async up(db) {
    await db.raw(`
      -- Orders registrations, discoveries and deletions by when they began, across replicas.
      create sequence registry.tickets;

      create table registry.catalogs (
        id text collate "C" primary key,
        rules_version text not null,
        label text not null,
        hash_label boolean not null,
        tools_json text not null,
        skipped_json text not null,
        sanitized_json text not null,
        fingerprints_json text not null,
        used_at timestamptz not null default now()
      );

      create table registry.tool_servers (
        id uuid primary key,
        partner_id uuid not null,
        tenant_id uuid not null references registry.tenants on delete cascade,
        tenant_ref text not null,
        label text not null,
        namespace text not null,
        hash_label boolean not null,
        url text not null,
        host text not null,
        auth_token text not null,
        revision integer not null,
        protocol_version text not null,
        transport text not null,
        catalog_id text collate "C" not null references registry.catalogs,
        enable_tools boolean not null,
        settings_json text not null,
        held_json text not null,
        status text not null,
        status_detail text,
        status_changed_at timestamptz not null,
        -- Its status has changed, and waits to be told in a summary.
        untold_since timestamptz,
        registration_ticket bigint not null,
        discovery_ticket bigint not null,
        refreshed_at timestamptz not null,
        due_at timestamptz,
        lease_token uuid,
        unique (tenant_id, label)
      );
      create index on registry.tool_servers (partner_id, id);
      create index on registry.tool_servers (partner_id, status, id);
      create index on registry.tool_servers (partner_id, host, tenant_id);
      create index on registry.tool_servers (partner_id, host) where untold_since is not null;
      create index on registry.tool_servers (catalog_id);
      create index on registry.tool_servers (partner_id, due_at);
      create index on registry.tool_servers (partner_id) where lease_token is not null;

      create table registry.deletions (
        ticket bigint primary key default nextval('registry.tickets'),
        partner_id uuid not null,
        tenant_ref text not null,
        label text,
        created_at timestamptz not null default now()
      );
      create index on registry.deletions (partner_id, tenant_ref);

      create table registry.policies (
        partner_id uuid not null references registry.partners,
        label text collate "C" not null,
        name text collate "C" not null,
        settings_json text not null,
        updated_at timestamptz not null default now(),
        primary key (partner_id, label, name)
      );
    `);
  },
  async down(db) {
    await db.raw(`
      drop table registry.policies, registry.deletions, registry.tool_servers, registry.catalogs;
      drop sequence registry.tickets;
    `);
  },
};
