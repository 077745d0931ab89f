import { Argument, program } from 'commander';
import { closeConnections } from './http.ts';
import { Rig } from './rig.ts';
import { calls, type CallsOptions, split } from './suites/calls.ts';
import { fleet, neighbours } from './suites/fleet.ts';
import { inputs } from './suites/inputs.ts';
import { lists } from './suites/lists.ts';
import { registration } from './suites/registration.ts';
import { chat, turns } from './suites/turns.ts';

const suites = { calls, inputs, registration, turns, chat, fleet, neighbours, split, lists };
type SuiteName = keyof typeof suites;

await program
  .name('npm run bench --')
  .description(
    'Measures Toolyard beside its baselines. Each figure is a median, with the range of its rounds.',
  )
  .addArgument(new Argument('[suite...]', 'all by default').choices(Object.keys(suites)))
  .option('--mcp-hub <program>', 'also measure mcp-hub, given its dist/cli.js')
  .option('--chart <file>', 'draw the cost of a call as SVG')
  .action(async (names: SuiteName[], options: CallsOptions) => {
    for (const name of names.length > 0 ? names : (Object.keys(suites) as SuiteName[])) {
      const rig = new Rig();
      await suites[name](rig, options).finally(() => rig.close());
    }
    await closeConnections();
  })
  .parseAsync();
