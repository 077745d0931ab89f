import { Egress, egressSettings } from '@toolyard/egress';
import { startToolServer, type ToolServerOptions } from '@toolyard/testing/tool-server';
import { afterAll, onTestFinished } from 'vitest';
import { z } from 'zod';
import { callSettings, listSettings, listTools, ServerConnection } from '../src/index.ts';
import type { Endpoint, ToolCall } from '../src/index.ts';

export const limits = z.object({ ...listSettings, ...callSettings }).parse({});
export const egress = new Egress(egressSettings.TOOLYARD_PRIVATE_NETWORKS.parse('127.0.0.0/8'));
afterAll(() => egress.close());

type Overrides = Partial<Endpoint & typeof limits>;

export function clientOf(url: string, overrides: Overrides = {}) {
  const settings = { url, token: 'token-north', ...limits, ...overrides };
  const connection = new ServerConnection(egress, settings, settings);
  return {
    connection,
    list: () => listTools(egress, settings, settings),
    call: (call: Partial<ToolCall> = {}) =>
      connection.callTool({ name: 'place_cart', argumentsJson: '{}', timeoutMs: 10_000, ...call }),
  };
}

/** A scripted server, and a client of it, for the length of one test. */
export async function scripted(options: Partial<ToolServerOptions> = {}, overrides: Overrides = {}) {
  const server = await startToolServer(options);
  onTestFinished(server.close);
  const steps = () => server.requests.map(({ method, httpMethod }) => method ?? httpMethod);
  const count = (step: string) => steps().filter((each) => each === step).length;
  return { server, steps, count, ...clientOf(server.url, overrides) };
}

/** An `intercept` for one JSON-RPC method. */
export function on(
  method: string,
  intercept: ToolServerOptions['intercept'],
): ToolServerOptions['intercept'] {
  return (request, respond) => request.method === method && intercept(request, respond);
}

export const answeredWith = (text: string) => ({
  kind: 'answered',
  result: { content: [{ type: 'text', text }] },
});
export const placed = answeredWith('place_cart at north');
