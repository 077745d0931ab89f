// The baseline: it passes a call on with the official SDK, and authenticates, validates and records nothing.
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { listenForParent, sendJson } from './listen.ts';
import { connectSdkClient } from './sdk-client.ts';

const clients = new Map<string, Promise<Client>>();

listenForParent(async (body, request, response) => {
  const authorization = request.headers.authorization!;
  if (!clients.has(authorization))
    clients.set(authorization, connectSdkClient(process.argv[2]!, authorization));
  const client = await clients.get(authorization)!;
  sendJson(response, await client.callTool(JSON.parse(body) as { name: string }));
});
