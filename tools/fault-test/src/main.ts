import { createEmbeddedDatabase, createServerDatabase } from '@toolyard/testing/database';
import { Command, InvalidArgumentError } from 'commander';
import { runFaults } from './fault-run.ts';

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const { database: location, ...options } = new Command('fault-test')
  .description(
    "Drives writes at a misbehaving server while killing the platform, then compares the two sides' ledgers.",
  )
  .option('--seed <n>', 'fixes every fault and the point of every kill', wholeNumber, 1)
  .option('--writes <n>', 'how many writes to make', wholeNumber, 20_000)
  .option('--kills <n>', 'how often to kill the platform', wholeNumber, 50)
  .option('--database <url>', 'a PostgreSQL server to make a scratch database on, or `embedded`', 'embedded')
  .parse()
  .opts<{ seed: number; writes: number; kills: number; database: string }>();

const database = await (location === 'embedded' ? createEmbeddedDatabase() : createServerDatabase(location));
const startedAt = performance.now();
const { violations, figures, faults } = await runFaults({ ...options, database }).finally(() =>
  database.remove(),
);

const seconds = Math.round((performance.now() - startedAt) / 1000);
console.table({ ...options, seconds, ...figures, violations: violations.length });
console.table(faults);
for (const violation of violations) console.error(violation);
process.exitCode = violations.length > 0 ? 1 : 0;
