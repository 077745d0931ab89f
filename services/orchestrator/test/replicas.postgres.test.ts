import { OrchestratorServiceDefinition } from '@toolyard/contracts';
import { GrpcChannel, type ServiceDefinition } from '@toolyard/rpc';
import { callThenReport, startModelServer } from '@toolyard/testing/model-server';
import { startProcesses } from '@toolyard/testing/processes';
import { internalToken } from '@toolyard/testing/settings';
import { textResult } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { afterAll, expect, it } from 'vitest';
import { cart, gate, openShop, order } from './world.ts';

const model = await startModelServer();
const processes = await startProcesses({ split: false, replicas: 2, settings: model.settings });
const channels = processes.all.map(
  ({ grpcAddress }) => new GrpcChannel({ address: grpcAddress, token: internalToken }),
);
const here = {
  client: <Contract extends ServiceDefinition>(contract: Contract) => channels[0]!.client(contract),
};
const there = channels[1]!.client(OrchestratorServiceDefinition);

afterAll(async () => {
  for (const channel of channels) channel.close();
  await Promise.all([processes.stop(), model.close()]);
});

it('streams a turn that another replica runs, before its step has ended', async () => {
  const session = await (await openShop(here)).openSession();
  const [more, rest] = [gate(), gate()];
  async function* slowly() {
    yield 'It ';
    await more.opened;
    yield 'has ';
    await rest.opened;
    yield 'shipped.';
  }
  model.script = ({ results }) => (results.length > 0 ? slowly() : [order]);
  const stream = session.stream(await session.say('Where?', { wait: false }), undefined, there);
  await until(() => stream.text() === 'It ');
  more.open();
  await until(() => stream.text() === 'It has ');
  rest.open();
  expect([(await stream.done).status, stream.text()]).toEqual(['completed', 'It has shipped.']);
  expect(stream.chunks.filter(({ type }) => type.startsWith('tool-'))).toHaveLength(2);
});

it('runs one turn of a session at a time, wherever they arrive', async () => {
  const { openSession, api } = await openShop(here);
  const { at } = await openSession();
  model.script = ({ messages }) => String(messages.length);
  const turns = await Promise.all(
    Array.from({ length: 10 }, (_, index) =>
      (index % 2 ? api : there).startTurn({ ...at, message: 'Hi', wait: true }),
    ),
  );
  expect(turns.map(({ turn }) => Number(turn!.reply)).sort((a, b) => a - b)).toEqual([
    1, 3, 5, 7, 9, 11, 13, 15, 17, 19,
  ]);
});

it('makes no further write once another replica has cancelled the turn', async () => {
  const answer = gate();
  const { openSession, server } = await openShop(here, {
    onCall: () => answer.opened.then(() => textResult('Bought.')),
  });
  const session = await openSession();
  model.script = callThenReport([cart, [cart[0], { sku: 'pan' }]]);
  const turn = await session.say('Buy both', { wait: false });
  const stream = session.stream(turn);
  await until(() => server.calls.length === 1);
  await there.cancelTurn({ ...session.at, turn_id: turn.id });
  answer.open();
  expect([(await stream.done).status, server.calls.length]).toEqual(['cancelled', 1]);
});

it('hands a running turn over when its replica stops', async () => {
  const { at, say } = await (await openShop(here)).openSession();
  model.requests = [];
  model.script = () => (model.requests.length === 1 ? undefined : 'Taken over.');
  const { id } = await say('Hi', { wait: false });
  await until(() => model.requests.length === 1);
  expect(await processes.all[0]!.kill('SIGTERM')).toBe(0);
  await until(async () => (await there.getTurn({ ...at, turn_id: id })).turn!.reply === 'Taken over.');
});
