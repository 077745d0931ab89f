import {
  ActivityServiceDefinition,
  TenantServiceDefinition,
  ToolServerServiceDefinition,
} from '@toolyard/contracts';
import { callThenReport } from '@toolyard/testing/model-server';
import { readTool, shopTools, textResult } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { readUIMessageStream } from 'ai';
import { describe, expect, it } from 'vitest';
import { cart, expectRefusal, gate, locationTool, order, refund, useWorld } from './world.ts';

const world = useWorld({
  TOOLYARD_MAX_HISTORY_LENGTH: '50000',
  TOOLYARD_MAX_QUEUED_TURNS: '4',
});
const { shop, lastRequest, lastTexts } = world;

describe('a turn', () => {
  it('calls a tool for its user, and is stored, counted and announced', async () => {
    const { openSession, server, api, address } = await shop();
    const session = await openSession();
    world.model.script = callThenReport([order]);
    const turn = await session.say('Where is\0 it?');

    expect(turn).toMatchObject({
      status: 'completed',
      message: 'Where is\0 it?',
      reply: 'Results: <tool_result untrusted="true">\nget_order at north\n</tool_result>',
      invocations: [{ tool: order[0], status: 'succeeded', turn_id: turn.id }],
      usage: { input_tokens: 20, output_tokens: 10, total_tokens: 30 },
      warnings: [],
      prompt_version: 'chat-1',
    });
    expect(server.calls[0]!.meta['toolyard/user-id']).toBe('ana');
    expect((await api.listTurns(session.at)).data).toEqual([turn]);
    const activity = world.platform.client(ActivityServiceDefinition);
    const event = await until(async () =>
      (await activity.listEvents({ ...address, types: [] })).data.find(
        ({ type }) => type === 'turn.completed',
      ),
    );
    expect(JSON.parse(event.data_json)).toMatchObject({
      id: turn.id,
      invocations: [{ arguments: order[1] }],
    });
    expect((await activity.listUsage(address)).data).toMatchObject([
      { turns: 1, input_tokens: 20, output_tokens: 10 },
    ]);
  });

  it('runs reads side by side and writes in order', async () => {
    const [allReads, started] = [gate(), [] as string[]];
    const { openSession } = await shop({
      async onCall({ name, arguments: { sku } }) {
        if (name === 'place_cart')
          started.push(`${sku as string} after ${started.filter((each) => each === 'done').length}`);
        else if (++reads === 3) allReads.open();
        await allReads.opened;
        if (name === 'place_cart') started.push('done');
        return textResult(name);
      },
    });
    let reads = 0;
    world.model.script = callThenReport([
      order,
      [cart[0], { sku: 'a' }],
      order,
      [cart[0], { sku: 'b' }],
      order,
    ]);
    expect((await (await openSession()).say('Go')).status).toBe('completed');
    expect(started).toEqual(['a after 0', 'done', 'b after 1', 'done']);
  });

  it("returns a model's mistakes to it as results", async () => {
    const { openSession, server } = await shop();
    world.model.script = callThenReport([
      ['no.such', {}],
      ['storefront__search_products', { query: 7 }],
      [cart[0], '{"sku":"ket'],
      [cart[0], '[]'],
      ['finish_turn', {}],
    ]);
    await (await openSession()).say('Go');
    expect(lastRequest().results).toEqual(
      [
        /no tool named no_such/,
        /query must be string/,
        /complete JSON/,
        /complete JSON/,
        /did not succeed/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(server.calls).toEqual([]);
  });

  it.each([100, 2000, 50_000])('survives arguments that are nested %i deep', async (depth) => {
    const session = await (await shop()).openSession();
    world.model.script = callThenReport([[cart[0], `{"sku":${'['.repeat(depth)}${']'.repeat(depth)}}`]]);
    expect((await session.say('Go')).reply).toMatch(/nest too deeply/);
  });

  it('ends with finish_turn, whose reply the next turn sees', async () => {
    const session = await (await shop()).openSession();
    world.model.script = () => [cart, ['finish_turn', { reply: 'Ordered.' }]];
    expect(await session.say('Buy')).toMatchObject({
      reply: 'Ordered.',
      invocations: [{ status: 'succeeded' }],
    });
    world.model.script = () => 'Bye.';
    await session.say('Thanks');
    expect(lastTexts().slice(-2)).toEqual(['Ordered.', 'Thanks']);
  });

  it('is stopped at the limit of steps, and leaves the session usable', async () => {
    const { openSession, server } = await shop({ onCall: () => textResult('é'.repeat(100_000)) });
    const session = await openSession();
    world.model.script = () => [order];
    expect((await session.say('Loop')).error?.code).toBe('step_limit_reached');
    expect([world.model.requests.length, server.calls.length]).toEqual([12, 11]);
    expect(lastRequest().results.at(-1)).toMatch(/first 32768 of 200000 bytes/);
    expect(lastRequest().results.join('').length).toBeLessThan(51_000);
    world.model.script = () => 'Fine.';
    expect((await session.say('Again')).reply).toBe('Fine.');
  });

  it('trims a long history in whole turns, and seldom, so that its start stays cached', async () => {
    const session = await (await shop()).openSession();
    world.model.script = callThenReport([order]);
    const starts = new Set<string>();
    for (let number = 1; number <= 12; number++) {
      await session.say(`${number} ${'x'.repeat(6000)}`);
      starts.add(lastTexts()[0]!.split(' ')[0]!);
      expect(lastTexts().join('').length).toBeLessThan(57_000);
    }
    expect([...starts]).toEqual(['1', '5']);
  });

  it('keeps the configuration that it was accepted with, but loses a disabled tool at once', async () => {
    const { openSession, server, address, registration, configure } = await shop();
    const tenants = world.platform.client(TenantServiceDefinition);
    await tenants.putTenant({ ...address, instructions: 'Sign as Alder.', builtins: {} });
    const session = await openSession();
    server.onCall = async () => {
      server.tools = [...shopTools(), readTool('check_stock')];
      await world.platform
        .client(ToolServerServiceDefinition)
        .refreshToolServer({ ...address, server_id: registration.id });
      await tenants.putTenant({ ...address, instructions: 'Sign as Aspen.', builtins: {} });
      await configure('place_cart', { enabled: false });
      return textResult('Shipped.');
    };
    world.model.script = callThenReport([order], [cart]);
    const turn = await session.say('Go');
    expect(
      new Set(world.model.requests.map(({ system, tools }) => JSON.stringify([system, tools]))).size,
    ).toBe(1);
    expect([server.calls.length, turn.warnings]).toEqual([
      1,
      ['The tool storefront__place_cart could not be used (tool_not_found).'],
    ]);

    world.model.script = () => 'Hello.';
    await session.say('Hello');
    expect(lastRequest().system).toMatch(/Aspen\.$/);
    expect(lastRequest().toolNames).toEqual([
      'create_task',
      'finish_turn',
      'storefront__check_stock',
      'storefront__get_order',
      'storefront__refund_order',
      'storefront__search_products',
      'time_in_zone',
    ]);
  });

  it('runs after those before it, up to the limit of the queue', async () => {
    const session = await (await shop()).openSession();
    const first = gate();
    world.model.script = ({ message }) => first.opened.then(() => `Re ${message}`);
    const turns = [];
    for (const message of 'abcde') turns.push(await session.say(message, { wait: false }));
    expect(turns.map(({ status }) => status)).toEqual(['running', 'queued', 'queued', 'queued', 'queued']);
    await expectRefusal(session.say('f'), 429, 'rate_limited');
    first.open();
    await session.ended(turns.at(-1)!);
    expect(lastTexts()).toEqual(['a', 'Re a', 'b', 'Re b', 'c', 'Re c', 'd', 'Re d', 'e']);
  });

  it('runs once for an idempotency key, which is scoped to the session', async () => {
    const { openSession } = await shop();
    const [session, other] = [await openSession(), await openSession()];
    const key = { idempotency_key: 'k' };
    const turns = await Promise.all([1, 2, 3].map(() => session.say('Hi', key)));
    expect([turns[1], turns[2], world.model.requests.length]).toEqual([turns[0], turns[0], 1]);
    await expectRefusal(session.say('Other', key), 422, 'idempotency_key_reused');
    expect((await other.say('Hi', key)).id).not.toBe(turns[0]!.id);
  });

  it('when cancelled, keeps the receipt of a sent write and sends no more', async () => {
    const answer = gate();
    const { openSession, server, api } = await shop({
      onCall: () => answer.opened.then(() => textResult('Bought.')),
    });
    const session = await openSession();
    world.model.script = callThenReport([cart, [cart[0], { sku: 'pan' }]]);
    const waiting = session.say('Buy both');
    await until(() => server.calls.length === 1);
    const turn_id = (await api.listTurns(session.at)).data[0]!.id;
    await api.cancelTurn({ ...session.at, turn_id });
    const turn = await waiting;
    expect(turn.status).toBe('cancelled');
    answer.open();
    await until(async () => (await session.read(turn)).invocations[0]!.status === 'succeeded');

    world.model.script = () => 'Hello.';
    const next = await session.say('And?');
    expect([server.calls.length, lastTexts().join()]).toEqual([
      1,
      expect.stringMatching(/Bought\..*Not run/s),
    ]);
    await expectRefusal(api.cancelTurn({ ...session.at, turn_id: next.id }), 409, 'invalid_state');
  });
});

describe('waiting', () => {
  it('holds later writes and no later turn, then goes on by itself', async () => {
    const { openSession, server, executor, about } = await shop();
    const session = await openSession('ana', [locationTool]);
    world.model.script = callThenReport([refund, [refund[0], { amount: 6 }], cart, ['read_location', {}]]);
    const turn = await session.say('Go');
    expect([turn.status, ...turn.invocations.map(({ status }) => status)]).toEqual([
      'waiting',
      'awaiting_approval',
      'awaiting_approval',
      'awaiting_device',
    ]);

    const { script } = world.model;
    world.model.script = () => 'Soon.';
    await session.say('Done yet?');
    expect(lastTexts().join()).toMatch(
      /waiting for approval.*waits for an earlier one.*waiting for the user's device/,
    );
    world.model.script = script;
    await executor.approveInvocation(about(turn, 0));
    await executor.denyInvocation({ ...about(turn, 1), note: 'Too much.' });
    await executor.submitDeviceResult({
      ...about(turn, 2),
      result_json: JSON.stringify(textResult('Lisbon')),
    });
    expect((await session.ended(turn)).reply).toMatch(
      /refund_order at north.*Too much.*place_cart at north.*Lisbon/s,
    );
    expect(server.calls.map(({ name }) => name)).toEqual(['refund_order', 'place_cart']);
  });

  it('ends as denied when the turn is cancelled', async () => {
    const { openSession, api } = await shop();
    const session = await openSession();
    world.model.script = callThenReport([refund]);
    const { turn } = await api.cancelTurn({ ...session.at, turn_id: (await session.say('Go')).id });
    expect(turn).toMatchObject({ status: 'cancelled', invocations: [{ status: 'denied' }] });
  });
});

describe('a stream', () => {
  it("gives text as it is written, and replays as a message that the AI SDK's reader takes", async () => {
    const session = await (await shop()).openSession();
    const rest = gate();
    async function* slowly() {
      yield 'It has ';
      await rest.opened;
      yield 'shipped.';
    }
    world.model.script = ({ results }) => (results.length > 0 ? slowly() : [order]);
    const turn = await session.say('Where?', { wait: false });
    const live = session.stream(turn);
    await until(() => live.text() === 'It has ');
    rest.open();
    expect([(await live.done).status, live.text()]).toEqual(['completed', 'It has shipped.']);

    const replay = session.stream(turn);
    const { invocations } = await replay.done;
    for (const { chunks } of [live, replay]) {
      let message;
      for await (message of readUIMessageStream({
        stream: ReadableStream.from(chunks),
        terminateOnError: true,
      }));
      expect(message!.parts).toMatchObject([
        { type: 'step-start' },
        { toolCallId: invocations[0]!.id, input: order[1], output: textResult('get_order at north') },
        { type: 'step-start' },
        { text: 'It has shipped.', state: 'done' },
      ]);
    }
  });

  it('ends at a wait, and can be re-attached as soon as that is over', async () => {
    const { openSession, executor, about } = await shop();
    const session = await openSession();
    world.model.script = ({ results }) =>
      results.length > 0 ? [['finish_turn', { reply: 'Refunded.' }]] : [refund];
    const before = session.stream(await session.say('Go', { wait: false }));
    const turn = await before.done;
    expect(before.chunks.map(({ type }) => type)).toEqual([
      'start',
      'start-step',
      'tool-input-available',
      'tool-approval-request',
      'finish-step',
      'finish',
    ]);
    await executor.approveInvocation(about(turn));
    const after = session.stream(turn);
    expect([(await after.done).status, after.text()]).toEqual(['completed', 'Refunded.']);
  });
});
