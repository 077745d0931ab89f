// MCP servers built on the official SDKs. Each offers `echo`, which answers `{message}` with "Echo: <message>".
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { McpServer as McpServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { listenOnLoopback, loopbackOnly } from './loopback.ts';
import { freePort } from './ports.ts';
import { textResult } from './tool-server.ts';
import { until } from './until.ts';

export interface RealServer extends AsyncDisposable {
  /** Accepts any token. */
  url: string;
  close: () => Promise<void>;
}

const info = { name: 'echo', version: '1.0.0' };
const echoTool = {
  description: 'Repeats a message.',
  inputSchema: z.object({ message: z.string() }),
  annotations: { readOnlyHint: true },
};
const echo = ({ message }: { message: string }) => textResult(`Echo: ${message}`);

function echoServerV1(): McpServerV1 {
  const server = new McpServerV1(info);
  server.registerTool('echo', echoTool, echo);
  return server;
}

async function serve(handle: (request: IncomingMessage, response: ServerResponse) => Promise<unknown>) {
  const server = await listenOnLoopback((request, response) => {
    handle(request, response).catch((error: Error) => response.destroy(error));
  });
  return { ...server, url: `${server.origin}/mcp` };
}

function startSdk1Stateless(): Promise<RealServer> {
  return serve(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await echoServerV1().connect(transport);
    await transport.handleRequest(request, response);
  });
}

function startSdk1WithSessions(): Promise<RealServer> {
  const sessions = new Map<unknown, StreamableHTTPServerTransport>();
  return serve(async (request, response) => {
    const id = request.headers['mcp-session-id'];
    const known = sessions.get(id);
    if (id) return known ? known.handleRequest(request, response) : response.writeHead(404).end();
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await echoServerV1().connect(transport);
    return transport.handleRequest(request, response);
  });
}

function startSdk1OverSse(): Promise<RealServer> {
  const sessions = new Map<unknown, SSEServerTransport>();
  return serve(async (request, response) => {
    if (request.method === 'GET') {
      const transport = new SSEServerTransport('/messages', response);
      sessions.set(transport.sessionId, transport);
      return echoServerV1().connect(transport);
    }
    const session = sessions.get(
      new URL(request.url ?? '', 'http://localhost').searchParams.get('sessionId'),
    );
    return session ? session.handlePostMessage(request, response) : response.writeHead(404).end();
  });
}

function startSdk2(): Promise<RealServer> {
  const handler = createMcpHandler(() => {
    const server = new McpServer(info);
    const inputSchema = z.object({ message: z.string().meta({ 'x-mcp-header': 'Message' }) });
    server.registerTool('echo', { ...echoTool, inputSchema }, echo);
    return server;
  });
  return serve(async (request, response) => {
    const { method, url, headers } = request;
    const body = method === 'POST' ? await buffer(request) : undefined;
    const answer = await handler.fetch(
      new Request(`http://${headers.host}${url}`, {
        method,
        body,
        headers: headers as Record<string, string>,
      }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    await pipeline(answer.body ?? Readable.from([]), response);
  });
}

/** Call only its harmless tools: others read the environment or fetch URLs. */
async function startEverything(transport: 'streamableHttp' | 'sse'): Promise<RealServer> {
  const program = createRequire(import.meta.url).resolve(
    '@modelcontextprotocol/server-everything/dist/index.js',
  );
  const port = await freePort();
  const child = spawn(process.execPath, [...loopbackOnly, program, transport], {
    env: { PORT: String(port) },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  const close = async (): Promise<void> => {
    child.kill('SIGKILL');
    await exited;
  };
  let output = '';
  child.stderr.on('data', (chunk: Buffer) => (output += chunk.toString()));
  await until(() => output.includes(`on port ${port}`), 60_000).catch(async () => {
    await close();
    throw new Error(`server-everything did not start:\n${output}`);
  });
  const url = `http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}`;
  return { url, close, [Symbol.asyncDispose]: close };
}

/** Made for `it.each`. `revision` is what discovery should report. */
export const realServers: { name: string; revision: string; start: () => Promise<RealServer> }[] = [
  { name: 'SDK 1.x without sessions', revision: '2025-11-25', start: startSdk1Stateless },
  { name: 'SDK 1.x with sessions', revision: '2025-11-25', start: startSdk1WithSessions },
  { name: 'SDK 1.x over HTTP+SSE', revision: '2024-11-05', start: startSdk1OverSse },
  { name: 'SDK 2.x', revision: '2026-07-28', start: startSdk2 },
  { name: 'server-everything', revision: '2025-11-25', start: () => startEverything('streamableHttp') },
  { name: 'server-everything over HTTP+SSE', revision: '2024-11-05', start: () => startEverything('sse') },
];
