import { lookup } from 'node:dns/promises';
import type { IncomingMessage, RequestListener } from 'node:http';
import { text } from 'node:stream/consumers';
import { listenOnLoopback } from '@toolyard/testing/loopback';
import { until } from '@toolyard/testing/until';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Egress, egressSettings } from './index.ts';

vi.mock('node:dns/promises', { spy: true });

const delivery = { headers: { 'x-signature': 'abc' }, body: '{"n":1}', timeoutMs: 5000 };

function egressInto(networks: string) {
  const egress = new Egress(egressSettings.TOOLYARD_PRIVATE_NETWORKS.parse(networks));
  onTestFinished(() => egress.close());
  return egress;
}

async function serve(listener: RequestListener = (_request, response) => response.end()) {
  const requests: IncomingMessage[] = [];
  const server = await listenOnLoopback((request, response) => {
    requests.push(request);
    listener(request, response);
  });
  onTestFinished(server.close);
  return { url: new URL(server.origin), requests };
}

describe('the address guard', () => {
  it.each(['127.0.0.1', 'localhost', '[::ffff:127.0.0.1]', '2130706433'])(
    'keeps %s closed until its network is listed',
    async (host) => {
      const { url, requests } = await serve();
      url.hostname = host;
      const refusal = { status: 400, code: 'address_not_allowed' };
      await expect(egressInto('10.0.0.0/8').checkAddress(url)).rejects.toMatchObject(refusal);
      await expect(egressInto('10.0.0.0/8').post(url, delivery)).rejects.toMatchObject(refusal);
      await expect(egressInto('').post(new URL(`https://${url.host}`), delivery)).rejects.toMatchObject(
        refusal,
      );
      expect(requests).toEqual([]);
      await expect(egressInto('127.0.0.0/8').checkAddress(url)).resolves.toBeUndefined();
    },
  );

  it('connects to a name that resolves into a listed network', async () => {
    const { url } = await serve();
    url.hostname = 'localhost';
    expect((await egressInto('127.0.0.0/8').post(url, delivery)).status).toBe(200);
  });
});

describe('redirects', () => {
  it.each([307, 308])('follows a %i within the origin, with body and headers', async (status) => {
    let body = '';
    const { url, requests } = await serve((request, response) => {
      if (request.url === '/') response.writeHead(status, { location: '/moved?a=1' }).end('Moved');
      else void text(request).then((received) => response.end((body = received)));
    });
    expect((await egressInto('127.0.0.0/8').post(url, delivery)).status).toBe(200);
    expect(requests[1]).toMatchObject({ url: '/moved?a=1', headers: delivery.headers });
    expect(body).toBe(delivery.body);
  });

  it('hands back any other redirect', async () => {
    const other = await serve();
    for (const [status, location, count] of [
      [307, other.url.href, 1],
      [302, '/moved', 1],
      [307, '/', 6],
    ] as const) {
      const { url, requests } = await serve((_request, response) =>
        response.writeHead(status, { location }).end(),
      );
      expect((await egressInto('127.0.0.0/8').post(url, delivery)).status).toBe(status);
      expect(requests).toHaveLength(count);
    }
    expect(other.requests).toEqual([]);
  });
});

describe('connections', () => {
  it('reuses one, and closes it before the server would', async () => {
    const { url, requests } = await serve((_request, response) =>
      response.writeHead(200, { connection: 'keep-alive', 'keep-alive': 'timeout=2' }).end(),
    );
    const egress = egressInto('127.0.0.0/8');
    for (let sent = 0; sent < 3; sent++) {
      await egress.post(url, delivery);
      await new Promise(setImmediate);
    }
    const [socket, ...others] = new Set(requests.map((request) => request.socket));
    expect(others).toEqual([]);
    await until(() => socket!.readableEnded);
  });

  it('shares one look-up among those that open together, and keeps none for later', async () => {
    const { url } = await serve((_request, response) =>
      response.writeHead(200, { connection: 'close' }).end(),
    );
    url.hostname = 'localhost';
    const egress = egressInto('127.0.0.0/8');
    vi.mocked(lookup).mockClear();
    await Promise.all(Array.from({ length: 10 }, () => egress.post(url, delivery)));
    expect(lookup).toHaveBeenCalledTimes(1);
    await egress.post(url, delivery);
    expect(lookup).toHaveBeenCalledTimes(2);
  });

  it('never writes a request that was aborted while it waited for one', async () => {
    const { url, requests } = await serve();
    const egress = egressInto('127.0.0.0/8');
    const reader = { onResponse() {}, onData() {}, onEnd() {}, onError() {} };
    const exchange = egress.send(
      { url: new URL('/aborted', url), method: 'POST', headers: [], body: '{}' },
      reader,
    );
    exchange.abort();
    await egress.post(url, delivery);
    await egress.post(url, delivery);
    expect([exchange.sent, ...requests.map((request) => request.url)]).toEqual([false, '/', '/']);
  });

  it('gives up on a silent server, and hangs up', async () => {
    const { url, requests } = await serve(() => {});
    await expect(egressInto('127.0.0.0/8').post(url, { ...delivery, timeoutMs: 300 })).rejects.toThrow(
      '300 ms',
    );
    await until(() => requests.every(({ socket }) => socket.destroyed));
  });
});
