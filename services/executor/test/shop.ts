import {
  ActivityServiceDefinition,
  ExecutorServiceDefinition,
  type InvokeRequest,
  PartnerServiceDefinition,
  TenantServiceDefinition,
} from '@toolyard/contracts';
import { stringifyJson } from '@toolyard/json';
import { newId } from '@toolyard/postgres';
import { type Platform, startPlatform } from '@toolyard/testing/platform';
import { createPartner, registerTenant } from '@toolyard/testing/tenants';
import {
  shopTools,
  startToolServer,
  textResult,
  type ToolServerOptions,
  writeTool,
} from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { afterAll, beforeAll, onTestFinished } from 'vitest';

/** A tool of each retry policy. */
export const toolFor = { 'read-only': 'get_order', transactional: 'pay', never: 'place_cart' };
const pay = writeTool('pay', {}, { _meta: { 'toolyard/retry': 'transactional' } });

/** One platform for the whole file. */
export function usePlatform(settings = {}): () => Platform {
  let platform: Platform;
  beforeAll(async () => {
    platform = await startPlatform({ services: ['executor'], settings });
  });
  afterAll(() => platform.stop());
  return () => platform;
}

/** A new partner with its own tool server, and its merchant `north`. */
export async function openShop(
  platform: Platform,
  options: Partial<ToolServerOptions> = {},
  limits?: object,
) {
  const server = await startToolServer({ tools: [...shopTools(), pay], ...options });
  onTestFinished(server.close);
  const partner = await createPartner(platform, limits && { limits });
  const { partner_id } = partner;
  const executor = platform.client(ExecutorServiceDefinition);
  const activity = platform.client(ActivityServiceDefinition);
  const tenants = platform.client(TenantServiceDefinition);

  async function addTenant(tenant_ref: string, auth_token = `token-${tenant_ref}`) {
    const tenant = await registerTenant(platform, partner, server, { tenant_ref, auth_token });
    const { address } = tenant;
    const invoke = async (
      name: string,
      args: unknown = {},
      fields: Partial<InvokeRequest> = {},
      context = {},
    ) => {
      const request = {
        ...address,
        tool: `storefront__${name}`,
        arguments_json: stringifyJson(args),
        ...fields,
      };
      return (await executor.invoke(request, context)).invocation!;
    };
    const at = ({ id }: { id: string }) => ({ ...address, invocation_id: id });
    const get = async (invocation: { id: string }) =>
      (await executor.getInvocation(at(invocation))).invocation!;
    return {
      ...tenant,
      invoke,
      at,
      get,
      list: async (filter = {}) => (await executor.listInvocations({ ...address, ...filter })).data,
      approve: async (invocation: { id: string }) =>
        (await executor.approveInvocation(at(invocation))).invocation!,
      change: (patch: object) => tenants.putTenant({ ...address, builtins: {}, ...patch }),
      reaches: (invocation: { id: string }, status: string) =>
        until(async () => [await get(invocation)].find((stored) => stored.status === status)),
    };
  }

  const north = await addTenant('north');
  return {
    ...north,
    server,
    serverId: north.server.id,
    partner_id,
    executor,
    activity,
    tenants,
    addTenant,
    changePartner: (patch: object) =>
      platform
        .client(PartnerServiceDefinition)
        .updatePartner({ partner_id, patch_json: stringifyJson(patch) }),
    event: (type: string) => until(async () => (await activity.listEvents({ partner_id, type })).data[0]),
    /** Leaves calls unanswered until the test answers them. */
    holdCalls() {
      const held: ((text?: string) => void)[] = [];
      server.onCall = (_call, respond) =>
        void held.push((text = 'Done.') => respond.result(textResult(text)));
      return held;
    },
    /** The invocation of the server's newest call. */
    lastSent: () => ({ id: server.calls.at(-1)!.meta['toolyard/invocation-id'] as string }),
  };
}

export const turnCall = (fields = {}) => ({
  invocation_id: newId(),
  session_id: newId(),
  turn_id: newId(),
  context: 'chat' as const,
  ...fields,
});

export const textOf = ({ result_json }: { result_json?: string }) => JSON.parse(result_json!).content[0].text;
export const refusal = (status: number, code: string) => ({ status, code });
