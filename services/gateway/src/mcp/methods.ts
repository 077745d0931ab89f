import { INVALID_PARAMS, METHOD_NOT_FOUND, SERVER_INFO_META_KEY } from '@modelcontextprotocol/server';
import type { JsonObject } from '@toolyard/json';
import packageJson from '../../../../package.json' with { type: 'json' };
import type { Call } from '../http/route.ts';
import { type Era, legacyRevisions, modernRevisions } from './era.ts';
import { RpcError } from './json-rpc.ts';
import { callTool, listTools } from './tools.ts';

type Method = (call: Call, params: JsonObject) => Promise<object>;

const serverInfo = { name: 'toolyard', version: packageJson.version };
const capabilities = { tools: {}, prompts: {}, resources: {} };
/** A tool can be switched off at any moment, and each key may see other tools. */
const uncached = { ttlMs: 0, cacheScope: 'private' };

/** A wrong ref should fail when an agent connects, not at its first call. */
const findTenant = ({ clients, scope, context }: Call) => clients.tenants.getTenant(scope, context);

// There are only tools. The other lists are empty and not refused, which the conformance suite counts as a fault.
const lists: Record<string, Method> = {
  'tools/list': listTools,
  'prompts/list': async () => ({ prompts: [] }),
  'resources/list': async () => ({ resources: [] }),
  'resources/templates/list': async () => ({ resourceTemplates: [] }),
};

const lookUps = Object.entries<Method>({
  'prompts/get': () => Promise.reject(new RpcError(INVALID_PARAMS, 'There is no such prompt.')),
  'resources/read': (_call, { uri }) =>
    Promise.reject(new RpcError(INVALID_PARAMS, 'There is no such resource.', { data: { uri } })),
});

const legacyMethods = new Map<string, Method>([
  ...Object.entries(lists),
  ...lookUps,
  ['tools/call', (call, params) => callTool(call, params, 'legacy')],
  ['ping', async () => ({})],
  [
    'initialize',
    async (call, { protocolVersion: asked }) => {
      await findTenant(call);
      const protocolVersion = legacyRevisions.find((revision) => revision === asked) ?? legacyRevisions[0];
      return { protocolVersion, capabilities, serverInfo };
    },
  ],
]);

const modernMethods = new Map<string, Method>([
  ...Object.entries(lists).map(([name, list]): [string, Method] => [
    name,
    async (call, params) => ({ ...(await list(call, params)), ...uncached }),
  ]),
  ...lookUps,
  ['tools/call', (call, params) => callTool(call, params, 'modern')],
  [
    'server/discover',
    async (call) => {
      await findTenant(call);
      return { supportedVersions: modernRevisions, capabilities, ...uncached };
    },
  ],
]);

export async function runMethod(call: Call, era: Era, name: string, params: JsonObject): Promise<object> {
  const method = (era === 'modern' ? modernMethods : legacyMethods).get(name);
  if (!method)
    throw new RpcError(METHOD_NOT_FOUND, 'Method not found.', { status: era === 'modern' ? 404 : 200 });
  const result: { _meta?: object } = await method(call, params);
  if (era === 'legacy') return result;
  return {
    ...result,
    resultType: 'complete',
    _meta: { ...result._meta, [SERVER_INFO_META_KEY]: serverInfo },
  };
}
