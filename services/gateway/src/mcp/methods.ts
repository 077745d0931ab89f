import { METHOD_NOT_FOUND, SERVER_INFO_META_KEY } from '@modelcontextprotocol/server';
import type { JsonObject } from '@toolyard/json';
import packageJson from '../../../../package.json' with { type: 'json' };
import type { Call } from '../http/route.ts';
import { type Era, legacyRevisions, modernRevisions } from './era.ts';
import { RpcError } from './json-rpc.ts';
import { callTool, listTools } from './tools.ts';

type Method = (call: Call, params: JsonObject) => Promise<object>;

const serverInfo = { name: 'toolyard', version: packageJson.version };
const capabilities = { tools: {} };
/** A tool can be switched off at any moment, and each key may see other tools. */
const uncached = { ttlMs: 0, cacheScope: 'private' };

/** A wrong ref should fail when an agent connects, not at its first call. */
const findTenant = ({ clients, scope, context }: Call) => clients.tenants.getTenant(scope, context);

const methods: Record<Era, Map<string, Method>> = {
  legacy: new Map<string, Method>([
    [
      'initialize',
      async (call, { protocolVersion: asked }) => {
        await findTenant(call);
        const protocolVersion = legacyRevisions.find((revision) => revision === asked) ?? legacyRevisions[0];
        return { protocolVersion, capabilities, serverInfo };
      },
    ],
    ['ping', async () => ({})],
    ['tools/list', listTools],
    ['tools/call', (call, params) => callTool(call, params, 'legacy')],
  ]),
  modern: new Map<string, Method>([
    [
      'server/discover',
      async (call) => {
        await findTenant(call);
        return { supportedVersions: modernRevisions, capabilities, ...uncached };
      },
    ],
    ['tools/list', async (call, params) => ({ ...(await listTools(call, params)), ...uncached })],
    ['tools/call', (call, params) => callTool(call, params, 'modern')],
  ]),
};

export async function runMethod(call: Call, era: Era, name: string, params: JsonObject): Promise<object> {
  const method = methods[era].get(name);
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
