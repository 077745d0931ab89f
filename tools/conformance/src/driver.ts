// The program that the suite's client scenarios run. It gets the mock server's URL as its last argument.
import { Egress, egressSettings } from '@toolyard/egress';
import { isJsonObject, parseJson, stringifyJson, type JsonObject } from '@toolyard/json';
import {
  callSettings,
  findHeaderBindings,
  listSettings,
  listTools,
  ServerConnection,
} from '@toolyard/mcp-client';
import { z } from 'zod';

interface Call {
  name: string;
  arguments: unknown;
}

const settings = z
  .object({ ...egressSettings, ...listSettings, ...callSettings })
  .parse({ TOOLYARD_PRIVATE_NETWORKS: '127.0.0.0/8' });

function callsFor(scenario: string | undefined, tools: JsonObject[]): Call[] {
  switch (scenario) {
    case 'initialize':
    case 'json-schema-ref-no-deref':
      return [];
    case 'tools_call':
      return [{ name: 'add_numbers', arguments: { a: 19, b: 23 } }];
    case 'http-custom-headers':
      return (parseJson(process.env.MCP_CONFORMANCE_CONTEXT ?? '') as unknown as { toolCalls: Call[] })
        .toolCalls;
    case 'json-schema-2020-12-preservation': {
      const schema = tools.find(({ name }) => name !== 'json_schema_echo')?.inputSchema;
      return [{ name: 'json_schema_echo', arguments: { schema } }];
    }
    default:
      return tools.map(({ name }) => ({ name: name as string, arguments: { region: 'north' } }));
  }
}

const egress = new Egress(settings.TOOLYARD_PRIVATE_NETWORKS);
const endpoint = { url: process.argv.at(-1) ?? '', token: '' };
const { protocolVersion, transport, tools: listed } = await listTools(egress, endpoint, settings);
const tools = listed.filter(isJsonObject);
const connection = new ServerConnection(egress, { ...endpoint, protocolVersion, transport }, settings);

for (const call of callsFor(process.env.MCP_CONFORMANCE_SCENARIO, tools)) {
  const outcome = await connection.callTool({
    name: call.name,
    argumentsJson: stringifyJson(call.arguments),
    headerBindings: findHeaderBindings(tools.find(({ name }) => name === call.name)?.inputSchema).bindings,
    timeoutMs: 10_000,
  });
  console.log(call.name, stringifyJson(outcome));
}
await connection.close();
await egress.close();
