#!/usr/bin/env node
import { serviceNames } from '@toolyard/service-host';
import { Argument, program } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };

// Each command is imported when it runs, so that none pays for loading the others.
program.name('toolyard').description(manifest.description).version(manifest.version).showHelpAfterError();

program
  .command('serve')
  .description('Run all six services in one process, or only those named')
  .addArgument(new Argument('[service...]', 'the others are reached over gRPC').choices(serviceNames))
  .action(async (names: string[]) => (await import('./serve.ts')).serve(names));

program
  .command('migrate')
  .description("Bring the database's tables up to date")
  .action(async () => (await import('./migrate.ts')).migrateAll());

try {
  await program.parseAsync();
} catch (error) {
  console.error(`toolyard: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
