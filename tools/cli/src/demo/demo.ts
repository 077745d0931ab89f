import { randomBytes } from 'node:crypto';
import { createPartnerClient, unwrap } from '@toolyard/partner-client';
import { type Environment, startHost, withStoredSecrets } from '@toolyard/service-host';
import { openSampleShops, startStorefront } from '@toolyard/storefront';
import getPort from 'get-port';
import { loadServices } from '../services.ts';
import { stopRequested } from '../stop-signal.ts';
import { paint } from '../terminal.ts';
import { type Merchant, playScenes } from './scenes.ts';

const partnerName = 'Demo';

export async function demo({ exit }: { exit?: boolean }): Promise<void> {
  const stop = stopRequested();
  const env = await demoSettings(process.env);
  const url = `http://127.0.0.1:${env.TOOLYARD_PORT}`;
  const shops = Object.entries(openSampleShops()).map(([ref, shop]) => ({
    ref,
    shop,
    token: randomBytes(16).toString('hex'),
  }));
  const merchants = shops.map(({ ref, shop, token }): Merchant => ({ ref, name: shop.name, token }));

  const host = await startHost({ services: await loadServices(), env, allInOne: true });
  const storefront = await startStorefront(Object.fromEntries(shops.map(({ token, shop }) => [token, shop])));
  try {
    const key = await issuePartnerKey(url, env.TOOLYARD_ADMIN_KEY!);
    console.log(`\n${paint('bold', 'Toolyard')}, with the model ${describeModel(env.TOOLYARD_MODEL!)}`);
    await playScenes(createPartnerClient({ url, key }), storefront.url, merchants);
    if (exit) return;
    printInvitation(url, key);
    await stop;
  } finally {
    await host.stop();
    await storefront.close();
  }
}

/** It takes the model and the ports from the environment, and nothing that could reach real data. */
async function demoSettings(env: Environment): Promise<Environment> {
  const port = async (given: string | undefined, usual: number) =>
    given || String(await getPort({ host: '127.0.0.1', port: usual }));
  const settings = {
    TOOLYARD_DATA_DIR: './.toolyard-demo',
    TOOLYARD_PRIVATE_NETWORKS: '127.0.0.0/8',
    TOOLYARD_PORT: await port(env.TOOLYARD_PORT, 8080),
    TOOLYARD_GRPC_PORT: await port(env.TOOLYARD_GRPC_PORT, 50_051),
    TOOLYARD_LOG_LEVEL: env.TOOLYARD_LOG_LEVEL || 'error',
    TOOLYARD_MODEL: env.TOOLYARD_MODEL || 'dev',
    TOOLYARD_MODEL_BASE_URL: env.TOOLYARD_MODEL_BASE_URL,
    TOOLYARD_MODEL_API_KEY: env.TOOLYARD_MODEL_API_KEY,
  };
  return withStoredSecrets(settings, { generate: true });
}

const describeModel = (model: string) =>
  model === 'dev' ? 'dev: a stand-in that matches words. Set TOOLYARD_MODEL for a real one.' : model;

async function issuePartnerKey(url: string, adminKey: string): Promise<string> {
  const admin = createPartnerClient({ url, key: adminKey });
  const known = (await unwrap(admin.GET('/api/v1/admin/partners/'))).data.find(
    ({ name }) => name === partnerName,
  );
  const { api_key } = known
    ? await unwrap(admin.POST('/api/v1/admin/partners/{id}/keys/', { params: { path: { id: known.id } } }))
    : await unwrap(
        admin.POST('/api/v1/admin/partners/', { body: { name: partnerName, allowed_hosts: ['127.0.0.1'] } }),
      );
  return api_key;
}

function printInvitation(url: string, key: string) {
  console.log(`
${paint('bold', 'Try it')}
  Console   ${paint('cyan', `${url}/console#key=${key}`)}
  API docs  ${paint('cyan', `${url}/docs`)}

  KEY=${key}
  SHOP=${url}/api/v1/partner/tenants/alder
  curl $SHOP/catalog/ -H "Authorization: Bearer $KEY"
  curl $SHOP/invocations/ -H "Authorization: Bearer $KEY" -H 'Content-Type: application/json' \\
    -d '{"tool": "storefront__check_stock", "arguments": {"sku": "ALD-PAN-1"}}'

Serving until Ctrl-C.`);
}
