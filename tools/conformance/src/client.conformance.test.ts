import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { runScenario } from './run-scenario.ts';

const driver = fileURLToPath(new URL('driver.ts', import.meta.url));
const command = `${process.execPath} --import tsx ${driver}`;

// The counts catch a check that is skipped, which the suite itself lets pass.
it.each([
  ['initialize', '2025-06-18', 1],
  ['initialize', '2025-11-25', 1],
  ['tools_call', '2025-06-18', 2],
  ['tools_call', '2025-11-25', 2],
  ['tools_call', '2026-07-28', 2],
  ['sse-retry', '2025-11-25', 3],
  ['request-metadata', '2026-07-28', 5],
  ['http-standard-headers', '2026-07-28', 3],
  ['http-custom-headers', '2026-07-28', 18],
  ['http-invalid-tool-headers', '2026-07-28', 12],
  ['json-schema-2020-12-preservation', '2025-11-25', 9],
  ['json-schema-2020-12-preservation', '2026-07-28', 9],
  ['json-schema-ref-no-deref', '2026-07-28', 1],
])('passes %s under %s', async (scenario, revision, checks) => {
  const { output, passed, ...report } = await runScenario({ command }, scenario, revision);
  expect(report, output).toEqual({ exitCode: 0, failed: [], warned: [] });
  expect(passed).toHaveLength(checks);
});

it('passes the checks of sep-2322-client-request-state that need no elicitation', async () => {
  const { output, passed, failed } = await runScenario(
    { command },
    'sep-2322-client-request-state',
    '2026-07-28',
  );
  expect({ passed: passed.sort(), failed: failed.sort() }, output).toEqual({
    passed: ['sep-2322-client-parallel-isolation', 'sep-2322-default-result-type-complete'],
    // Each of these waits for the answer to an elicitation, a capability that the platform does not declare.
    failed: [
      'sep-2322-client-jsonrpc-id-different',
      'sep-2322-client-no-state-omitted',
      'sep-2322-client-request-state-echoed',
    ],
  });
});
