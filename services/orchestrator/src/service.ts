import type { Service } from '@toolyard/service-host';
import { z } from 'zod';

export const service: Service = { name: 'orchestrator', calls: [], settings: z.object({}), start() {} };
