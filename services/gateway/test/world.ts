import { createPartner, httpClient, ok } from '@toolyard/testing/http';
import { startModelServer } from '@toolyard/testing/model-server';
import { type Platform, startPlatform } from '@toolyard/testing/platform';
import { startToolServer, type ToolServerOptions } from '@toolyard/testing/tool-server';
import { afterAll, onTestFinished } from 'vitest';

/** One platform and one scripted model for a whole test file. */
export async function startWorld(settings: Record<string, string> = {}) {
  const model = await startModelServer();
  const platform: Platform = await startPlatform({ settings: { ...model.settings, ...settings } });
  afterAll(async () => {
    await platform.stop();
    await model.close();
  });

  /** A new partner with one merchant, whose shop is registered. */
  async function openShop(options?: Partial<ToolServerOptions>, partnerFields?: object) {
    const server = await startToolServer(options);
    onTestFinished(() => server.close());
    const partner = await createPartner(platform.url, partnerFields);
    const tenant = partner.tenant();
    const registration = ok(await tenant.register(server), 201);
    async function signIn(user_id = 'ana', fields?: object) {
      const { token } = ok(await tenant.post('/tokens/', { user_id, ...fields }), 201);
      return { ...httpClient(tenant.url, token), token: token as string };
    }
    return { server, partner, tenant, registration, signIn };
  }

  /** Makes the model say "One ", and then "two." once the returned function is called. */
  function pauseMidReply() {
    let resume!: () => void;
    const resumed = new Promise<void>((resolve) => (resume = resolve));
    model.script = async function* () {
      yield 'One ';
      await resumed;
      yield 'two.';
    };
    return resume;
  }

  return { platform, model, openShop, pauseMidReply };
}

export const refusal = ({ status, body }: { status: number; body?: { code?: string } }) => [
  status,
  body?.code,
];
