import type { Migration } from '@toolyard/postgres';

export const jobs: Migration = {
  name: '004_jobs',
  async up(db) {
    await db.raw(`
      create table registry.jobs (
        id uuid primary key,
        partner_id uuid not null references registry.partners,
        status text not null,
        total integer not null default 0,
        succeeded integer not null default 0,
        failed integer not null default 0,
        created_at timestamptz not null default now(),
        due_at timestamptz,
        lease_token uuid
      );
      create index on registry.jobs (partner_id, due_at) where due_at is not null;
      create index on registry.jobs (partner_id, created_at);

      -- What a job has yet to do: a server to register, or the one with server_id to refresh or move.
      create table registry.job_lines (
        id uuid primary key,
        job_id uuid not null references registry.jobs on delete cascade,
        line integer not null,
        ticket bigint not null default nextval('registry.tickets'),
        ref text not null,
        server_id uuid,
        label text,
        url text,
        auth_token text,
        enable_tools boolean,
        unique (job_id, line)
      );

      create table registry.job_errors (
        job_id uuid not null references registry.jobs on delete cascade,
        line integer not null,
        ref text,
        code text not null,
        detail text not null,
        primary key (job_id, line)
      );
    `);
  },
  async down(db) {
    await db.raw('drop table registry.job_errors, registry.job_lines, registry.jobs');
  },
};
