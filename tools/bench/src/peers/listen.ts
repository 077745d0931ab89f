import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

type Handler = (body: string, request: IncomingMessage, response: ServerResponse) => unknown;

/** Serves on a free loopback port, tells the parent process which, and ends when the parent does. */
export function listenForParent(handle: Handler): void {
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on('data', (chunk: Buffer) => chunks.push(chunk));
    request.on('end', () => void answer(Buffer.concat(chunks).toString(), request, response));
  });
  async function answer(...call: Parameters<Handler>) {
    try {
      await handle(...call);
    } catch (error) {
      call[2].writeHead(500).end(String(error));
    }
  }
  server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () =>
    process.send!((server.address() as AddressInfo).port),
  );
  process.once('disconnect', () => process.exit());
}

export function sendJson(response: ServerResponse, value: unknown): void {
  response.setHeader('content-type', 'application/json').end(JSON.stringify(value));
}

export function sendEvents(response: ServerResponse, events: unknown[]): void {
  response.setHeader('content-type', 'text/event-stream');
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
}
