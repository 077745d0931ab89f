import type { Migration } from '@toolyard/postgres';
import { accounts } from './accounts.ts';
import { activity } from './activity.ts';
import { jobs } from './jobs.ts';
import { toolServers } from './tool-servers.ts';

export const migrations: Migration[] = [accounts, toolServers, activity, jobs];
