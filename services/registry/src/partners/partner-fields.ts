import { isAllowedHostEntry } from '@toolyard/egress';
import { z } from 'zod';
import { text, wholeNumber } from '../requests.ts';

const host = z
  .string()
  .refine(isAllowedHostEntry, 'must be `name`, `name:port` or `*.name`, with no scheme or path');

// Stored as browsers send it: in lower case, with no default port and no slash.
const origin = text(300).transform((written, context) => {
  const url = URL.parse(written);
  if (
    url?.host &&
    !url.host.includes('*') &&
    !url.username &&
    ['', '/'].includes(url.pathname + url.search + url.hash)
  )
    return `${url.protocol}//${url.host}`;
  context.addIssue('must be an origin, such as https://shop.example.com');
  return z.NEVER;
});

const limit = wholeNumber(1, 1_000_000_000).nullable();

export const newPartner = z.object({
  name: text(200),
  allowed_hosts: z.array(host).max(1000),
  allowed_origins: z.array(origin).max(20_000),
});

export const partnerPatch = z
  .strictObject({
    ...newPartner.shape,
    retention_days: wholeNumber(1, 3650),
    limits: z
      .strictObject({
        requests_per_second: limit,
        calls_in_flight_per_host: limit,
        turns_per_user_minute: limit,
        open_tasks_per_user: limit,
        tokens_per_tenant_day: wholeNumber(1, Number.MAX_SAFE_INTEGER).nullable(),
      })
      .partial()
      .nullable(),
  })
  .partial();
