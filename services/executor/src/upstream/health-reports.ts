import { type HealthFinding, RuntimeServiceDefinition } from '@toolyard/contracts';
import { repeat } from '@toolyard/postgres';
import type { Host } from '@toolyard/service-host';

const reportEveryMs = 250;
const reportTimeoutMs = 10_000;
const maxFindingsPerReport = 1000;

/** Sends the registry the latest finding about each server, in batches, until it has been taken. */
export function startHealthReports(host: Host): (finding: HealthFinding) => void {
  const registry = host.client(RuntimeServiceDefinition);
  const unsent = new Map<string, HealthFinding>();

  const reporting = repeat(
    { name: 'health reports', everyMs: reportEveryMs, log: host.log },
    async (signal) => {
      if (unsent.size === 0) return;
      const findings = [...unsent.values()].slice(0, maxFindingsPerReport);
      await registry.reportHealth({ findings }, { signal, deadline: Date.now() + reportTimeoutMs });
      for (const finding of findings) {
        if (unsent.get(finding.server_id) === finding) unsent.delete(finding.server_id);
      }
    },
  );
  host.own(reporting, () => reporting.stop());

  return (finding) => {
    const catalog_stale = finding.catalog_stale || unsent.get(finding.server_id)?.catalog_stale === true;
    unsent.set(finding.server_id, { ...finding, catalog_stale });
  };
}
