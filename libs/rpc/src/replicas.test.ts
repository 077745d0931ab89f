import dns from 'node:dns';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { RuntimeServiceDefinition } from '@toolyard/contracts';
import { until } from '@toolyard/testing/until';
import { expect, it, onTestFinished, vi } from 'vitest';
import { GrpcChannel, GrpcServer } from './index.ts';
import { channelOptions } from './wire.ts';

async function startReplica(address, answer) {
  const server = new GrpcServer({ internalTokens: ['internal'], callerTokens: [] });
  const listErasures = async () => ({ erasures: [{ id: await answer(), tenant_id: '' }] });
  server.serve(RuntimeServiceDefinition, { listErasures } as any, {});
  onTestFinished(() => server.close(0));
  return { server, port: await server.listen(address) };
}

function connect(address) {
  const channel = new GrpcChannel({ address, token: 'internal', multiplex: true });
  onTestFinished(() => channel.close());
  const client = channel.client(RuntimeServiceDefinition);
  return async () => (await client.listErasures({ follower: '' })).erasures[0].id;
}

function pingEvery(ms) {
  const usual = { ...channelOptions };
  Object.assign(channelOptions, { 'grpc.keepalive_time_ms': ms });
  onTestFinished(() => void Object.assign(channelOptions, usual));
}

it('finishes a call whose drain lasts through several keepalives', async () => {
  pingEvery(100);
  const { server, port } = await startReplica('127.0.0.1:0', () => {
    void server.close(30_000);
    return sleep(700, 'finished');
  });
  expect(await connect(`127.0.0.1:${port}`)()).toBe('finished');
});

function useFakeTimeouts() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

it('fails a call to a replica that takes the connection and then says nothing', async () => {
  const frozen = createServer();
  await once(frozen.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void frozen.close());
  useFakeTimeouts();
  const outcome = connect(`127.0.0.1:${(frozen.address() as AddressInfo).port}`)().catch(({ code }) => code);
  const [socket] = await once(frozen, 'connection');
  onTestFinished(() => void socket.destroy());
  vi.advanceTimersByTime(60_000);
  expect(await Promise.race([outcome, sleep(5000, 'still waiting', { ref: false })])).toBe('unavailable');
});

it('waits for as long as a call takes once a replica has accepted it', async () => {
  pingEvery(3_600_000);
  const { port } = await startReplica('127.0.0.1:0', () => answers.shift()!());
  const ask = connect(`127.0.0.1:${port}`);
  const answers = [
    async () => {
      // A second stream's answer comes after the first one's headers.
      vi.advanceTimersByTime(200);
      await ask();
      vi.advanceTimersByTime(60_000);
      return 'slow';
    },
    async () => 'quick',
  ];
  useFakeTimeouts();
  expect(await ask()).toBe('slow');
});

// Only Linux has a second loopback address without being asked.
it.runIf(process.platform === 'linux')('finds a replica that was added behind a name', async () => {
  const addresses = [{ address: '127.0.0.1', family: 4 }];
  const lookup = vi.spyOn(dns.promises, 'lookup').mockImplementation(async () => [...addresses] as any);
  onTestFinished(() => lookup.mockRestore());
  const { port } = await startReplica('127.0.0.1:0', () => 'first');
  const ask = connect(`registry.test:${port}`);
  expect(await ask()).toBe('first');

  await startReplica(`127.0.0.2:${port}`, () => 'second');
  addresses.push({ address: '127.0.0.2', family: 4 });
  await until(async () => (await ask()) === 'second');
});
