import { migrate, openDatabase } from '@toolyard/postgres';
import { locateDatabase } from '@toolyard/service-host';
import { pino } from 'pino';
import { loadServices } from './services.ts';

export async function migrateAll(): Promise<void> {
  const database = await openDatabase(locateDatabase(process.env), pino({ level: 'warn' }));
  try {
    for (const { name, migrations } of await loadServices()) {
      if (!migrations) continue;
      await migrate(database.db, name, migrations);
      console.log(`The ${name}'s tables are up to date.`);
    }
  } finally {
    await database.close();
  }
}
