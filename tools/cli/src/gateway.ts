// How a command reaches a running platform. Keys come from the environment, where `ps` does not show them.
import { createPartnerClient, type PartnerClient } from '@toolyard/partner-client';
import { readSettings, setting, withStoredSecrets } from '@toolyard/service-host';
import { z } from 'zod';

export interface GatewayOptions {
  url?: string;
}

export class UnreachableError extends Error {}

function connect({ url: given }: GatewayOptions, key: string): PartnerClient {
  const { TOOLYARD_PORT: port } = readSettings(z.object({ TOOLYARD_PORT: setting.port(8080) }), process.env);
  const url = given || `http://127.0.0.1:${port}`;
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new Error(`--url must be an http(s) URL, not ${url}`);
  const client = createPartnerClient({ url, key });
  client.use({
    onError: ({ error }) => {
      const reason =
        error instanceof Error && error.cause instanceof Error ? error.cause.message : String(error);
      return new UnreachableError(
        `No platform answers at ${url} (${reason}). Start one, or name it with --url.`,
      );
    },
  });
  return client;
}

/** Beside an embedded platform, the key is found in its data folder. */
export async function connectAsAdmin(options: GatewayOptions): Promise<PartnerClient> {
  const env = await withStoredSecrets(process.env);
  return connect(
    options,
    readSettings(z.object({ TOOLYARD_ADMIN_KEY: setting.secret() }), env).TOOLYARD_ADMIN_KEY,
  );
}

export function connectAsPartner(options: GatewayOptions): PartnerClient {
  const settings = readSettings(z.object({ TOOLYARD_PARTNER_KEY: setting.secret() }), process.env);
  return connect(options, settings.TOOLYARD_PARTNER_KEY);
}
