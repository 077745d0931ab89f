import { egressSettings } from '@toolyard/egress';
import { listSettings } from '@toolyard/mcp-client';
import { z } from 'zod';

export const settings = z.object({ ...egressSettings, ...listSettings });
export type Settings = z.output<typeof settings>;
