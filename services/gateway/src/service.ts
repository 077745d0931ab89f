import type { Service } from '@toolyard/service-host';
import { z } from 'zod';

export const service: Service = { name: 'gateway', calls: [], settings: z.object({}), start() {} };
