import { SanitizerServiceDefinition } from '@toolyard/contracts';
import type { Service } from '@toolyard/service-host';
import { settings, type Settings } from './config.ts';
import { sanitizerRpc } from './rpc.ts';

// `toolyard check` sanitizes with no host.
export { sanitizerRpc };

export const service: Service<Settings> = {
  name: 'sanitizer',
  calls: [],
  settings,
  start(values, host) {
    host.serve(SanitizerServiceDefinition, sanitizerRpc(values));
  },
};
