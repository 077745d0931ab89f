import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { runScenario } from './run-scenario.ts';

const driver = fileURLToPath(new URL('driver.ts', import.meta.url));
const command = `${process.execPath} --import tsx ${driver}`;

it.each([
  ['initialize', '2025-06-18', 1],
  ['initialize', '2025-11-25', 1],
  ['tools_call', '2025-06-18', 1],
  ['tools_call', '2025-11-25', 1],
  ['tools_call', '2026-07-28', 1],
  ['sse-retry', '2025-11-25', 1],
  ['request-metadata', '2026-07-28', 1],
  ['http-standard-headers', '2026-07-28', 1],
  ['http-custom-headers', '2026-07-28', 1],
  ['http-invalid-tool-headers', '2026-07-28', 1],
  ['json-schema-2020-12-preservation', '2025-11-25', 1],
  ['json-schema-2020-12-preservation', '2026-07-28', 1],
  ['json-schema-ref-no-deref', '2026-07-28', 1],
  ['sep-2322-client-request-state', '2026-07-28', 1],
])('passes %s under %s', async (scenario, revision, checks) => {
  const { output, passed, ...report } = await runScenario({ command }, scenario, revision);
  console.log(scenario, revision, passed.length, [...new Set(passed)].join());
  expect(report, output).toEqual({ exitCode: 0, failed: [], warned: [] });
  expect(new Set(passed).size).toBeGreaterThanOrEqual(checks);
});
