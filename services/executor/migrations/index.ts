import type { Migration } from '@toolyard/postgres';
import { bookings } from './bookings.ts';
import { invocations } from './invocations.ts';
import { reports } from './reports.ts';

export const migrations: Migration[] = [invocations, reports, bookings];
