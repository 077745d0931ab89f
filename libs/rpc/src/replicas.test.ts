import dns from 'node:dns';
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

it('finishes a call whose drain lasts through several keepalives', async () => {
  const usual = { ...channelOptions };
  Object.assign(channelOptions, { 'grpc.keepalive_time_ms': 100 });
  onTestFinished(() => void Object.assign(channelOptions, usual));
  const { server, port } = await startReplica('127.0.0.1:0', () => {
    void server.close(30_000);
    return sleep(700, 'finished');
  });
  expect(await connect(`127.0.0.1:${port}`)()).toBe('finished');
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
