import type { Key, Limits, Partner, RewrapSecretsResponse } from '@toolyard/contracts';
import { always, count, id, nullable, resource, text, texts, time } from './shape.ts';

const LimitsResource = resource<Limits>(
  { title: 'Limits', description: 'The limits in force. Null is unlimited.' },
  {
    requests_per_second: nullable(count('Calls a second, per replica.', 500)),
    calls_in_flight_per_host: count(
      'Calls to one host at once, per replica. More queue fairly by tenant.',
      256,
    ),
    turns_per_user_minute: count('Turns that one end user may start in a minute.', 20),
    open_tasks_per_user: count('Unfinished tasks of one end user.', 5),
    tokens_per_tenant_day: nullable(count('Model tokens of one tenant in a UTC day.', 2_000_000)),
  },
);

export const PartnerResource = resource<Partner>(
  { title: 'Partner', description: 'A platform whose merchants are tenants.' },
  {
    id: id("The partner's id."),
    name: text("The partner's name.", 'Example Commerce'),
    allowed_hosts: texts('Where its tool servers and webhooks may be: `name`, `name:port` or `*.name`.', [
      'mcp.example.com',
    ]),
    allowed_origins: texts('The browser origins from which user tokens work.', ['https://shop.example.com']),
    retention_days: count('How long arguments, results, conversations and events are kept.', 30),
    limits: always(LimitsResource),
    created_at: time('When it was onboarded.'),
  },
);

const apiKey = text('Shown this once: only its hash is stored.');

export const NewPartnerResource = resource<Partner & { api_key: string }>(
  { title: 'NewPartner', description: 'A partner with its first key.' },
  { ...PartnerResource.fields, api_key: apiKey },
);

export const KeyResource = resource<Key>(
  { title: 'Key', description: 'A live key, without its secret.' },
  {
    id: id('The audit trail names the key by this.'),
    prefix: text('Its first characters, to tell keys apart.'),
    user_id: nullable(text("The end user for whom an agent's calls are made.", 'shopper-7')),
    created_at: time('When it was made.'),
  },
);

export const NewKeyResource = resource<Key & { api_key: string }>(
  { title: 'NewKey', description: 'A key with its secret.' },
  { ...KeyResource.fields, api_key: apiKey },
);

export const RewrapResource = resource<RewrapSecretsResponse>(
  { title: 'RewrapProgress', description: 'What one batch of re-encryption did.' },
  {
    rewrapped: count('Secrets that this batch re-encrypted.', 500),
    remaining: count('Secrets still under an older key.', 0),
  },
);
