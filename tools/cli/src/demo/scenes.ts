// What the demo does, all through the partner API. It prints what the platform answered, never a script.
import { stringifyJson } from '@toolyard/json';
import { type PartnerClient, type Schemas, unwrap } from '@toolyard/partner-client';
import { sampleShopper } from '@toolyard/storefront';
import { counted, paint, printable } from '../terminal.ts';

export interface Merchant {
  ref: string;
  name: string;
  token: string;
}

const tenantPath = '/api/v1/partner/tenants/{ref}';

const messages: Record<string, string[]> = {
  alder: ['Search products for kettle', 'Place a cart with 2 of ALD-KET-1', 'Refund order 1001'],
  birch: ['Search products for kettle', 'Where is order 1001?'],
};

const heading = (text: string) => console.log(`\n${paint('bold', text)}`);
const say = (speaker: string, text: string) => console.log(`  ${paint('dim', speaker.padEnd(10))}${text}`);

export async function playScenes(api: PartnerClient, url: string, merchants: Merchant[]): Promise<void> {
  heading(`One MCP server, ${url}, registered once for each merchant`);
  const servers = [];
  for (const merchant of merchants) servers.push(await register(api, url, merchant));

  heading('The tools that were discovered');
  for (const { name, retry, approval } of servers[0]!.tools) {
    console.log(
      `  ${printable(name).padEnd(18)}${paint('dim', `retry: ${retry}${approval === 'never' ? '' : ', needs approval'}`)}`,
    );
  }

  for (const merchant of merchants) await converse(api, merchant);
  await loseAnAnswer(api, merchants.at(-1)!, servers.at(-1)!);
}

async function register(api: PartnerClient, url: string, { ref, name, token }: Merchant) {
  const params = { path: { ref } };
  // The sample shops start afresh with each run, so their tenants do too.
  await api.DELETE(`${tenantPath}/`, { params });
  await unwrap(api.PUT(`${tenantPath}/`, { params, body: { name } }));
  const body = { label: 'Storefront', url, auth_token: token, enable_tools: true };
  const server = await unwrap(api.POST(`${tenantPath}/tools/`, { params, body }));
  console.log(
    `  ${name.padEnd(18)}${paint('dim', `${counted(server.discovered, 'tool')}, MCP ${server.protocol_version}`)}`,
  );
  return server;
}

async function converse(api: PartnerClient, { ref, name }: Merchant) {
  heading(`A shopper at ${name}`);
  const { id } = await unwrap(
    api.POST(`${tenantPath}/sessions/`, { params: { path: { ref } }, body: { user_id: sampleShopper } }),
  );
  for (const message of messages[ref]!) {
    say('shopper', message);
    const turn = await unwrap(
      api.POST(`${tenantPath}/sessions/{id}/turns/`, { params: { path: { ref, id } }, body: { message } }),
    );
    if (turn.error) throw new Error(`The turn failed. ${turn.error.detail}`);
    turn.invocations.forEach(showCall);
    if (turn.reply) say('assistant', printable(turn.reply.replace(/\s+/g, ' ')));
    if (turn.status === 'waiting')
      say('', 'The turn goes on by itself once a person approves or denies the call.');
  }
}

function showCall({ tool, arguments: args, status }: Schemas['Invocation']) {
  say(
    'tool',
    `${paint('cyan', tool)} ${printable(stringifyJson(args))} → ${paint(status === 'succeeded' ? 'green' : 'yellow', status)}`,
  );
}

/** The sample shop confirms a refund more slowly than this timeout allows. */
async function loseAnAnswer(api: PartnerClient, { ref, name }: Merchant, { id }: Schemas['ToolServer']) {
  const setRefundTimeout = (timeout_ms: number | null) =>
    unwrap(
      api.PATCH(`${tenantPath}/tools/{id}/tools/{name}/`, {
        params: { path: { ref, id, name: 'refund_order' } },
        body: { timeout_ms },
      }),
    );
  heading(`A refund at ${name}, with a timeout too short for its answer`);
  await setRefundTimeout(200);
  const body = {
    tool: 'storefront__refund_order',
    arguments: { order_id: '1001' },
    user_id: sampleShopper,
    approved: true,
  };
  const refund = await unwrap(api.POST(`${tenantPath}/invocations/`, { params: { path: { ref } }, body }));
  await setRefundTimeout(null);
  showCall(refund);
  if (refund.status === 'unknown')
    say('', 'It may have happened, so it is not sent again. The partner settles it.');
}
