import { type Service, type ServiceName, serviceNames } from '@toolyard/service-host';

const modules: Record<ServiceName, () => Promise<{ service: Service }>> = {
  sanitizer: () => import('@toolyard/sanitizer'),
  discovery: () => import('@toolyard/discovery'),
  registry: () => import('@toolyard/registry'),
  executor: () => import('@toolyard/executor'),
  orchestrator: () => import('@toolyard/orchestrator'),
  gateway: () => import('@toolyard/gateway'),
};

/** In the order that they start. */
export function loadServices(names: readonly string[] = serviceNames): Promise<Service[]> {
  return Promise.all(
    serviceNames.filter((name) => names.includes(name)).map(async (name) => (await modules[name]()).service),
  );
}
