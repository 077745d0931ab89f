// Plays the storefront's conversations against the model that TOOLYARD_MODEL names. With none named, it plays
// them through each provider's package, against a local server whose answers come from the `dev` model.
import { OrchestratorServiceDefinition } from '@toolyard/contracts';
import { openSampleShops, sampleShopper, startStorefront } from '@toolyard/storefront';
import { type ModelScript, startModelServer } from '@toolyard/testing/model-server';
import { type Platform, startPlatform } from '@toolyard/testing/platform';
import { createPartner, registerTenant } from '@toolyard/testing/tenants';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { askDevModel } from './dev-model.ts';

const conversations = [
  {
    message: 'Search products for kettle',
    tool: 'search_products',
    input: { query: expect.stringMatching(/kettle/i) },
    reply: /kettle/i,
  },
  {
    message: 'Check stock of ALD-KET-1',
    tool: 'check_stock',
    input: { sku: 'ALD-KET-1' },
    reply: /12|twelve/i,
  },
  { message: 'Where is order 1001?', tool: 'get_order', input: { order_id: '1001' }, reply: /ship/i },
  {
    message: 'Place a cart with 2 of ALD-KET-1',
    tool: 'place_cart',
    input: { sku: 'ALD-KET-1', quantity: 2 },
    reply: /1002|128|placed/i,
  },
  { message: 'Refund order 1001', tool: 'refund_order', input: { order_id: '1001' }, reply: /^waiting$/ },
];
const writes = ['place_cart', 'refund_order'];
const named = process.env.TOOLYARD_MODEL;
const models = named
  ? [named]
  : ['openai:gpt-5', 'anthropic:claude-sonnet-4-5', 'google:gemini-3-pro-preview', 'openai-compatible:local'];

const script: ModelScript = async ({ message, tools, results }) => {
  const { call, text } = await askDevModel(message, tools, results[0]);
  return call ? [[call.name, call.input]] : text;
};

describe.each(models)('%s', (TOOLYARD_MODEL) => {
  const closers: (() => Promise<void>)[] = [];
  let platform: Platform;
  let address: { partner_id: string; tenant_ref: string };

  beforeAll(async () => {
    const local = named ? undefined : await startModelServer(script);
    const own = Object.entries(process.env).filter(([name]) =>
      /^TOOLYARD_MODEL|^(OPENAI|ANTHROPIC|GOOGLE)_/.test(name),
    );
    const storefront = await startStorefront({ 'token-north': openSampleShops().alder });
    platform = await startPlatform({
      services: ['orchestrator'],
      settings: { ...(local?.settings ?? Object.fromEntries(own)), TOOLYARD_MODEL },
    });
    closers.push(
      () => platform.stop(),
      () => storefront.close(),
      async () => local?.close(),
    );
    ({ address } = await registerTenant(platform, await createPartner(platform), storefront));
  });
  afterAll(async () => {
    for (const close of closers) await close();
  });

  it.each(conversations)(
    'answers "$message" with $tool',
    { timeout: 180_000 },
    async ({ message, tool, input, reply }) => {
      const api = platform.client(OrchestratorServiceDefinition);
      const { session } = await api.createSession({ ...address, user_id: sampleShopper, device_tools: [] });
      const say = async (text: string) =>
        (await api.startTurn({ ...address, session_id: session!.id, message: text, wait: true })).turn!;
      const callsIn = ({ invocations }: Awaited<ReturnType<typeof say>>) =>
        invocations.map((each) => ({
          name: each.tool.replace('storefront__', ''),
          input: JSON.parse(each.arguments_json!),
        }));

      let turn = await say(message);
      // A careful model may ask before it writes.
      if (!turn.error && writes.includes(tool) && !callsIn(turn).some(({ name }) => name === tool))
        turn = await say('Yes, go ahead.');

      expect(turn.error).toBeUndefined();
      const calls = callsIn(turn);
      expect(calls).toContainEqual({ name: tool, input: expect.objectContaining(input) });
      expect(calls.map(({ name }) => name).filter((name) => writes.includes(name))).toEqual(
        writes.filter((name) => name === tool),
      );
      expect(turn.reply ?? turn.status).toMatch(reply);
    },
  );
});
