// One platform and one scripted model for a test file, and a fresh merchant for each test.
import {
  type DeviceTool,
  ExecutorServiceDefinition,
  OrchestratorServiceDefinition,
  type StartTurnRequest,
  type Turn,
} from '@toolyard/contracts';
import type { Environment, ServiceName } from '@toolyard/service-host';
import { type ModelServer, startModelServer } from '@toolyard/testing/model-server';
import { type Platform, startPlatform } from '@toolyard/testing/platform';
import { createPartner, registerTenant } from '@toolyard/testing/tenants';
import { startToolServer, type ToolServerOptions } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';

export const order = ['storefront__get_order', { order_id: '7' }] as [string, object];
export const cart = ['storefront__place_cart', { sku: 'kettle', quantity: 1 }] as [string, object];
export const refund = ['storefront__refund_order', { amount: 5 }] as [string, object];
export const locationTool = {
  name: 'read_location',
  description: 'Reads where the phone is.',
  parameters_json: '{"type":"object"}',
};

export function useWorld(settings: Environment = {}, services: ServiceName[] = ['orchestrator']) {
  const world = {
    platform: undefined as unknown as Platform,
    model: undefined as unknown as ModelServer,
    shop: (options?: Partial<ToolServerOptions>, limits?: object) =>
      openShop(world.platform, options, limits),
    lastRequest: () => world.model.requests.at(-1)!,
    lastTexts: () => world.lastRequest().messages.map(({ text }) => text),
  };
  beforeAll(async () => {
    world.model = await startModelServer();
    world.platform = await startPlatform({
      services,
      settings: { ...world.model.settings, ...settings },
    });
  });
  beforeEach(() => void Object.assign(world.model, { requests: [], complaints: [], script: () => 'Hello.' }));
  afterEach(() => expect(world.model.complaints).toEqual([]));
  afterAll(async () => {
    await world.model.close();
    await world.platform.stop();
  });
  return world;
}

export async function openShop(
  platform: Pick<Platform, 'client'>,
  options: Partial<ToolServerOptions> = {},
  limits?: object,
) {
  const server = await startToolServer(options);
  onTestFinished(() => server.close());
  const tenant = await registerTenant(platform, await createPartner(platform, limits && { limits }), server);
  const { address } = tenant;
  const api = platform.client(OrchestratorServiceDefinition);

  async function openSession(user_id = 'ana', device_tools: DeviceTool[] = []) {
    const { session } = await api.createSession({ ...address, user_id, device_tools });
    const at = { ...address, session_id: session!.id };
    const read = async ({ id }: Turn) => (await api.getTurn({ ...at, turn_id: id })).turn!;
    return {
      at,
      read,
      say: async (message: string, fields: Partial<StartTurnRequest> = {}) =>
        (await api.startTurn({ ...at, message, wait: true, ...fields })).turn!,
      ended: (turn: Turn) =>
        until(
          async () => [await read(turn)].find(({ status }) => /completed|failed|cancelled/.test(status)),
          45_000,
        ),
      /** `chunks` fills as they arrive. */
      stream({ id }: Turn, acting_user_id?: string, from = api) {
        const chunks: any[] = [];
        const done = (async () => {
          let last: Turn | undefined;
          for await (const { chunks_json, turn } of from.streamTurn({ ...at, turn_id: id, acting_user_id })) {
            chunks.push(...chunks_json.map((json) => JSON.parse(json)));
            last = turn;
          }
          return last!;
        })();
        return { chunks, done, text: () => chunks.map(({ delta }) => delta ?? '').join('') };
      },
    };
  }

  const executor = platform.client(ExecutorServiceDefinition);
  const about = (turn: Turn, index = 0) => ({ ...address, invocation_id: turn.invocations[index]!.id });
  return { ...tenant, registration: tenant.server, server, api, executor, about, openSession };
}

/** Something that a script can wait for, and a test can let go. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

export const expectRefusal = (call: Promise<unknown>, status: number, code: string) =>
  expect(call).rejects.toMatchObject({ status, code });
