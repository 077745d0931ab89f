import { defineTool, structuredResult, type ToolDefinition } from '@toolyard/tool-kit';
import { z } from 'zod';

// Swedish writes dates and times in the ISO order.
const localTime = (instant: Date, timeZone: string) =>
  instant.toLocaleString('sv-SE', { timeZone }).replace(' ', 'T');

function isTimeZone(name: string) {
  try {
    localTime(new Date(), name);
    return true;
  } catch {
    return false;
  }
}

export const timeInZone: ToolDefinition = defineTool({
  name: 'time_in_zone',
  version: '1',
  family: 'time',
  executionLocation: 'server',
  description: 'Tells the current date and time in a time zone.',
  instruction: 'You do not know the current date or time. Call time_in_zone before you rely on either.',
  timeoutMs: 1000,
  retry: 'read-only',
  input: z.strictObject({
    timeZone: z
      .string()
      .refine(isTimeZone, 'is not an IANA time zone, such as Europe/Lisbon')
      .describe('An IANA time zone, such as Europe/Lisbon.'),
  }),
  async execute({ timeZone }) {
    const now = new Date();
    return structuredResult({ utc: now.toISOString(), timeZone, local: localTime(now, timeZone) });
  },
});
