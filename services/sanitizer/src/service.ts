import type { Service } from '@toolyard/service-host';
import { z } from 'zod';

export const service: Service = { name: 'sanitizer', calls: [], settings: z.object({}), start() {} };
