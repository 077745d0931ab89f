import { DiscoveryServiceDefinition } from '@toolyard/contracts';
import { Egress } from '@toolyard/egress';
import type { Service } from '@toolyard/service-host';
import { settings, type Settings } from './config.ts';
import { discoveryRpc } from './rpc.ts';

export const service: Service<Settings> = {
  name: 'discovery',
  calls: [],
  settings,
  start(values, host) {
    const egress = host.own(new Egress(values.TOOLYARD_PRIVATE_NETWORKS), (egress) => egress.close());
    host.serve(DiscoveryServiceDefinition, discoveryRpc(egress, values));
  },
};
