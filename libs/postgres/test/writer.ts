// A process that writes until it is killed, and prints each id once it is committed.
import { pino } from 'pino';
import { openDatabase } from '../src/index.ts';

const { db } = await openDatabase({ directory: String(process.argv[2]) }, pino({ level: 'silent' }));
await db.raw('create table if not exists receipts (id serial primary key)');
await Promise.all(
  Array.from({ length: 8 }, async () => {
    for (;;) console.log(String((await db('receipts').insert({}).returning('id'))[0].id));
  }),
);
