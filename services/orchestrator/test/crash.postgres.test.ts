import { GrpcChannel, type ServiceDefinition } from '@toolyard/rpc';
import { type ScriptedCall, startModelServer } from '@toolyard/testing/model-server';
import { startProcesses } from '@toolyard/testing/processes';
import { internalToken } from '@toolyard/testing/settings';
import { textResult } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { expect, it, onTestFinished } from 'vitest';
import { openShop } from './world.ts';

const buy = (sku: string): ScriptedCall => ['storefront__place_cart', { sku }];
const boundaries = ['model after 0', 'write a', 'model after 1', 'write b', 'write c', 'model after 3'];

// One turn is stalled at each boundary, so that one kill hits them all.
it(
  'ends a turn that is killed at any step, with each write made at most once',
  { timeout: 120_000 },
  async () => {
    const stalled = new Set<string>();
    let killed = false;
    const stalls = (user: unknown, boundary: string) => !killed && user === boundary && stalled.add(boundary);

    await using model = await startModelServer(({ message, results }) => {
      if (message === 'Queued') return 'Next.';
      if (stalls(message, `model after ${results.length}`)) return undefined;
      if (results.length === 0) return [buy('a')];
      if (results.length === 1) return [buy('b'), buy('c')];
      // A model that is told of a doubt tries again, as real ones do.
      const doubted = results.findIndex((result) => result.startsWith('Outcome unknown'));
      return doubted >= 0 && results.length === 3 ? [buy('abc'[doubted]!)] : 'Done.';
    });
    const processes = await startProcesses({ split: false, settings: model.settings });
    const channel = new GrpcChannel({ address: processes.all[0]!.grpcAddress, token: internalToken });
    onTestFinished(() => processes.stop().finally(() => channel.close()));
    const { openSession, server } = await openShop(
      { client: <Contract extends ServiceDefinition>(contract: Contract) => channel.client(contract) },
      {
        onCall: ({ meta, arguments: { sku } }, respond) =>
          stalls(meta['toolyard/user-id'], `write ${sku as string}`) ? respond.hang() : textResult('Bought.'),
      },
    );
    const conversations = await Promise.all(
      boundaries.map(async (boundary) => {
        const session = await openSession(boundary);
        return {
          boundary,
          session,
          turn: await session.say(boundary, { wait: false }),
          next: await session.say('Queued', { wait: false }),
        };
      }),
    );
    await until(() => stalled.size === boundaries.length);

    await processes.kill();
    killed = true;
    processes.all[0]!.env.TOOLYARD_MODEL = 'openai-compatible:newer';
    await processes.start();
    await until(() => channel.isHealthy());

    for (const { boundary, session, turn, next } of conversations) {
      const { reply, invocations } = await session.ended(turn);
      const made = server.calls.filter(({ meta }) => meta['toolyard/user-id'] === boundary);
      expect([reply, ...made.map((call) => call.arguments.sku)], boundary).toEqual(['Done.', 'a', 'b', 'c']);
      expect(invocations.map(({ status }) => status)).toEqual(
        ['a', 'b', 'c'].map((sku) => (boundary === `write ${sku}` ? 'unknown' : 'succeeded')),
      );
      expect((await session.ended(next)).reply).toBe('Next.');
    }
    expect(new Set(model.requests.map((request) => request.model))).toEqual(new Set(['scripted']));
  },
);
