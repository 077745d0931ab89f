import { repeat, type Repeating } from '@toolyard/postgres';
import type { Host } from '@toolyard/service-host';
import type { Settings } from './config.ts';
import { rollUp } from './store/stats.ts';
import { expireWaits } from './store/waits.ts';
import type { ToolServers } from './upstream/tool-servers.ts';

// Each tenant in a roll-up costs the registry a write, so with many of them calls are left to gather for longer.
const rollUpPauseMsPerReport = 2;

/** The executor's periodic work. Any number of replicas may do it at once. */
export function startSweeps(host: Host, settings: Settings, servers: ToolServers): void {
  const { db, log } = host;
  const sweep = (name: string, everyMs: number, task: () => Promise<boolean | void>) => {
    const repeating: Repeating = repeat(
      { name, everyMs, log },
      async () => (await task()) && repeating.wake(),
    );
    host.own(repeating, () => repeating.stop());
  };

  sweep('expire waits', 1000, () => expireWaits(db));
  sweep('evict idle servers', Math.min(settings.TOOLYARD_IDLE_SERVER_MS, 60_000), async () =>
    servers.evictIdle(),
  );

  let nextRollUpAt = 0;
  sweep('roll up calls', 1000, async () => {
    if (performance.now() < nextRollUpAt) return false;
    const { reports, more } = await rollUp(db);
    if (!more) nextRollUpAt = performance.now() + reports * rollUpPauseMsPerReport;
    return more;
  });
}
