import type { Migration } from '@toolyard/postgres';

export const bookings: Migration = {
  name: '003_bookings',
  async up(db) {
    await db.raw(`
      create table executor.bookings (
        tenant_id uuid,
        id uuid,
        user_id text not null,
        starts_at timestamptz not null,
        details_json text not null,
        created_at timestamptz not null default now(),
        primary key (tenant_id, id)
      );
      create index on executor.bookings (tenant_id, user_id, starts_at);
    `);
  },
  down: (db) => db.schema.dropTable('executor.bookings'),
};
