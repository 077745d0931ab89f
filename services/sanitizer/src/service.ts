import { SanitizerServiceDefinition } from '@toolyard/contracts';
import type { Service } from '@toolyard/service-host';
import { settings, type Settings } from './config.ts';
import { sanitizerRpc } from './rpc.ts';

export const service: Service<Settings> = {
  name: 'sanitizer',
  calls: [],
  settings,
  start(values, host) {
    const limits = { maxBytes: values.TOOLYARD_MAX_SCHEMA_BYTES, maxDepth: values.TOOLYARD_MAX_SCHEMA_DEPTH };
    host.serve(SanitizerServiceDefinition, sanitizerRpc(limits));
  },
};
