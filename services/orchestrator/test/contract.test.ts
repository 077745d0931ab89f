import {
  ActivityServiceDefinition,
  type ChatMessage,
  OrchestratorServiceDefinition,
  TenantServiceDefinition,
  ToolServerServiceDefinition,
} from '@toolyard/contracts';
import { callThenReport } from '@toolyard/testing/model-server';
import { callerToken } from '@toolyard/testing/settings';
import { readTool, shopTools, textResult, writeTool } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { readUIMessageStream } from 'ai';
import { describe, expect, it } from 'vitest';
import { createPurges } from '../src/store/purges.ts';
import { cart, gate, locationTool, openShop, order, refund, useWorld } from './world.ts';

const world = useWorld({
  TOOLYARD_MAX_HISTORY_LENGTH: '50000',
  TOOLYARD_MAX_QUEUED_TURNS: '4',
  TOOLYARD_MAX_RUNNING_TURNS: '12',
});
const shop = (options?: Parameters<typeof openShop>[1], limits?: object) =>
  openShop(world.platform, options, limits);
const lastRequest = () => world.model.requests.at(-1)!;
const lastTexts = () => lastRequest().messages.map(({ text }) => text);
const refused = (call: Promise<unknown>, status: number, code: string) =>
  expect(call).rejects.toMatchObject({ status, code });
const dropped = { onCall: (_call: unknown, respond: { drop(): void }) => respond.drop() };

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

  it('keeps the digits of a 64-bit id', async () => {
    const { openSession, server } = await shop({ tools: [readTool('find', { id: { type: 'integer' } })] });
    world.model.script = callThenReport([['storefront__find', '{"id":9007199254740993}']]);
    expect((await (await openSession()).say('Go')).status).toBe('completed');
    expect(server.calls[0]!.arguments).toEqual({ id: 9007199254740993n });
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
    await refused(session.say('f'), 429, 'rate_limited');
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
    await refused(session.say('Other', key), 422, 'idempotency_key_reused');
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
    await refused(api.cancelTurn({ ...session.at, turn_id: next.id }), 409, 'invalid_state');
  });
});

describe('a write in doubt', () => {
  it('is not repeated, in a later step or turn or under a new key, until it is resolved', async () => {
    const { openSession, server, executor, about } = await shop({
      ...dropped,
      tools: [writeTool('pay', { amount: { type: 'number' } })],
    });
    const session = await openSession();
    const pay = (amount: number, idempotency_key: string) =>
      ['storefront__pay', { amount, idempotency_key }] as [string, object];
    world.model.script = callThenReport([pay(5, 'a'), pay(5, 'b')], [pay(5, 'c'), pay(6, 'd')]);
    const turn = await session.say('Pay');
    world.model.script = callThenReport([pay(5, 'e')]);
    expect((await session.say('Again')).reply).toMatch(/Not sent/);
    expect(server.calls.map((call) => call.arguments.amount)).toEqual([5, 6]);

    await executor.resolveInvocation({ ...about(turn), status: 'failed' });
    await session.say('Again');
    expect(server.calls).toHaveLength(3);
  });

  it('is not repeated by an earlier turn that resumes', async () => {
    const { openSession, server, executor, about } = await shop(dropped);
    const session = await openSession();
    world.model.script = (request, respond) =>
      callThenReport(request.message === 'First' ? [refund, cart] : [cart])(request, respond);
    const first = await session.say('First');
    await session.say('Second');
    await executor.denyInvocation(about(first));
    expect((await session.ended(first)).reply).toMatch(/Denied.*Not sent/s);
    expect(server.calls).toHaveLength(1);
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

describe('tasks', () => {
  const script = (tasks: number, task: () => unknown) => {
    const calls = Array.from(
      { length: tasks },
      () => ['create_task', { instructions: 'Watch order 7.' }] as [string, object],
    );
    world.model.script = (request, respond) =>
      request.message === 'Watch order 7.' ? (task() as string) : callThenReport(calls)(request, respond);
  };

  it('get their own catalog and no history, and the chat hears of their end once', async () => {
    const { openSession, api, address, configure } = await shop();
    await configure('place_cart', { contexts: ['chat'] });
    const session = await openSession('ana', [locationTool]);
    script(1, () => 'It shipped.');
    await session.say('Watch it');
    const task = await until(async () =>
      (await api.listTasks(address)).data.find(({ status }) => status === 'completed'),
    );
    expect((await api.getTask({ ...address, task_id: task.id })).task).toMatchObject({
      reply: 'It shipped.',
      user_id: 'ana',
      session_id: session.at.session_id,
      prompt_version: 'task-1',
    });
    const { toolNames, messages } = world.model.requests.find(({ message }) => message === 'Watch order 7.')!;
    expect([messages.length, toolNames.filter((name) => /cart|location|task|get_order/.test(name))]).toEqual([
      1,
      [order[0]],
    ]);

    world.model.script = () => 'Hello.';
    await session.say('Any news?');
    expect(lastRequest().message).toMatch(/It shipped\..*Any news\?$/s);
    await session.say('More?');
    expect(
      lastTexts()
        .join()
        .match(/It shipped/g),
    ).toHaveLength(1);
    expect((await api.listTurns(session.at)).data).toHaveLength(3);
  });

  it('are limited per user, and can be cancelled', async () => {
    const { openSession, api, address } = await shop({}, { open_tasks_per_user: 2 });
    script(3, () => undefined);
    expect((await (await openSession()).say('Watch')).reply).toMatch(/limit of 2 open tasks/);
    const { data } = await api.listTasks(address);
    expect(data).toHaveLength(2);
    expect((await api.listTasks({ ...address, acting_user_id: 'bo' })).data).toEqual([]);
    await refused(
      api.cancelTask({ ...address, task_id: data[0]!.id, acting_user_id: 'bo' }),
      404,
      'task_not_found',
    );
    for (const { id } of data)
      expect((await api.cancelTask({ ...address, task_id: id })).task!.status).toBe('cancelled');
  });
});

describe('a large catalog', () => {
  it('offers the best matches of the first message, and changes only by a search', async () => {
    const reports = Array.from({ length: 200 }, (_, index) => readTool(`report_${index}`));
    const huge = readTool('pick_colour', {
      colour: { enum: Array.from({ length: 6000 }, (_, index) => `colour-${index}`) },
    });
    const { openSession, server } = await shop({
      tools: [...reports, huge, readTool('track_parcel'), readTool('print_invoice')],
    });
    const session = await openSession();
    const offered = () => lastRequest().toolNames.filter((name) => /parcel|invoice|search/.test(name));
    const { warnings } = await session.say('Track my parcel');
    expect(warnings).toEqual([
      expect.stringMatching(/not all offered/),
      expect.stringMatching(/too large: storefront__pick_colour/),
    ]);
    await session.say('Print an invoice');
    expect(offered()).toEqual(['search_tools', 'storefront__track_parcel']);

    world.model.script = callThenReport(
      [['search_tools', { query: 'invoice' }]],
      [['storefront__print_invoice', {}]],
    );
    await session.say('Please');
    world.model.script = () => 'Done.';
    await session.say('Thanks');
    expect([offered(), server.calls.length]).toEqual([
      ['search_tools', 'storefront__print_invoice', 'storefront__track_parcel'],
      1,
    ]);
  });
});

describe('end users', () => {
  it.each([false, true])('see arguments and results if expose_result is %s', async (exposed) => {
    const { openSession, api, configure } = await shop({
      onCall: ({ name }) => ({ ...textResult('SECRET out'), isError: name === 'place_cart' }),
    });
    for (const name of ['get_order', 'place_cart']) await configure(name, { expose_result: exposed });
    const session = await openSession();
    const asAna = { acting_user_id: 'ana' };
    world.model.script = ({ results }) =>
      results.length > 0 ? 'Done.' : [[order[0], { order_id: 'SECRET in' }], cart];
    const turn = await session.say('Go', asAna);
    const stream = session.stream(turn, 'ana');
    for (const seen of [
      turn,
      await stream.done,
      stream.chunks,
      await api.listTurns({ ...session.at, ...asAna }),
    ]) {
      expect(
        [order[0], 'SECRET in', 'SECRET out'].map((text) => JSON.stringify(seen).includes(text)),
      ).toEqual([true, exposed, exposed]);
    }
  });

  it('and other tenants find nothing that is not theirs', async () => {
    const [{ openSession, api, address }, other] = [await shop(), await shop()];
    const session = await openSession();
    const turn_id = (await session.say('Hi')).id;
    for (const stranger of [{ acting_user_id: 'bo' }, other.address]) {
      const request = { ...session.at, turn_id, message: 'Hi', wait: true, ...stranger };
      const streamed = api.streamTurn(request)[Symbol.asyncIterator]().next();
      const calls = [
        streamed,
        api.startTurn(request),
        api.getTurn(request),
        api.listTurns(request),
        api.cancelTurn(request),
      ];
      await Promise.all(calls.map((call) => refused(call, 404, 'session_not_found')));
    }
    await refused(
      api.createSession({ ...address, user_id: 'ana', acting_user_id: 'bo', device_tools: [] }),
      403,
      'forbidden',
    );
    await refused(
      api.createSession({ ...address, user_id: 'bo', acting_user_id: 'bo', device_tools: [locationTool] }),
      403,
      'forbidden',
    );
  });

  it('have a session for each chat id, and can find its open turn', async () => {
    const { api, address } = await shop();
    const answer = gate();
    world.model.script = () => answer.opened.then(() => 'Hello.');
    const chat = (acting_user_id: string) => ({ ...address, acting_user_id, chat_id: 'c1', message: 'Hi' });
    const [first, second, bos] = await Promise.all(
      ['ana', 'ana', 'bo'].map(async (user) => (await api.startChatTurn(chat(user))).turn!),
    );
    expect([second!.session_id, bos!.session_id].map((id) => id === first!.session_id)).toEqual([
      true,
      false,
    ]);
    expect((await api.findChatTurn(chat('bo'))).turn?.id).toBe(bos!.id);
    answer.open();
    await until(async () => !(await api.findChatTurn(chat('ana'))).turn);
  });
});

describe('a stateless turn', () => {
  const messages: ChatMessage[] = [
    { role: 'system', text: 'Be brief.' },
    { role: 'user', text: 'Hi' },
    { role: 'assistant', text: 'Hello.' },
    { role: 'user', text: 'Buy it' },
  ];

  it('takes its history from the caller, and a retry joins it', async () => {
    const { api, address, server, configure } = await shop();
    await configure('get_order', { bind: { order_id: 'user_id' } });
    const ask = async (is_retry: boolean) =>
      (await api.startStatelessTurn({ ...address, messages, wait: true, is_retry })).turn!;
    world.model.script = callThenReport([cart]);
    const turn = await ask(false);
    expect([lastRequest().system.endsWith('Be brief.'), lastTexts().slice(0, 3)]).toEqual([
      true,
      ['Hi', 'Hello.', 'Buy it'],
    ]);
    expect(turn.warnings).toEqual(['Not offered, because the turn has no user: storefront__get_order.']);
    expect([await ask(true), server.calls.length]).toEqual([turn, 1]);
    expect((await ask(false)).id).not.toBe(turn.id);
  });

  it('ends by naming a call that needs approval', async () => {
    const { api, address } = await shop();
    world.model.script = callThenReport([refund]);
    const { turn } = await api.startStatelessTurn({ ...address, messages, wait: true, is_retry: false });
    expect(turn).toMatchObject({
      status: 'completed',
      reply: expect.stringContaining(turn!.invocations[0]!.id),
    });
  });
});

describe('limits', () => {
  it('hold each user to their rate, also in a burst, and lift after a minute', async () => {
    const { openSession } = await shop({}, { turns_per_user_minute: 3 });
    const sessions = await Promise.all([1, 2, 3, 4, 5, 6].map(() => openSession()));
    const outcomes = await Promise.all(
      sessions.map(({ say }) =>
        say('Hi').then(
          ({ status }) => status,
          ({ code }) => code as string,
        ),
      ),
    );
    expect(outcomes.sort()).toEqual([...Array(3).fill('completed'), ...Array(3).fill('rate_limited')]);
    expect((await (await openSession('bo')).say('Hi')).status).toBe('completed');
    await world.platform.db.raw(`update orchestrator.turns set created_at = created_at - interval '61 s'`);
    expect((await sessions[0]!.say('Hi')).status).toBe('completed');
  });

  it("hold a tenant to its day's tokens", async () => {
    const session = await (await shop({}, { tokens_per_tenant_day: 30 })).openSession();
    await session.say('One');
    await session.say('Two');
    await refused(session.say('Three'), 429, 'token_budget_exceeded');
    await world.platform.db.raw('update orchestrator.daily_tokens set day = day - 1');
    expect((await session.say('Three')).status).toBe('completed');
  });

  it('shed turns beyond those that may run', async () => {
    const { openSession } = await shop();
    const answer = gate();
    world.model.script = () => answer.opened.then(() => 'Hello.');
    const sessions = await Promise.all(
      Array.from({ length: 13 }, (_, index) => openSession(`user-${index}`)),
    );
    const running = sessions.slice(1).map(({ say }) => say('Hi'));
    await until(() => world.model.requests.length === 12);
    await refused(sessions[0]!.say('Hi'), 503, 'overloaded');
    answer.open();
    await Promise.all(running);
  });

  it('refuse bad input with its cause', async () => {
    const { openSession, api, address } = await shop();
    const session = await openSession();
    await expect(session.say(' \n')).rejects.toThrow('The message is empty.');
    await expect(session.say('x'.repeat(32_769))).rejects.toThrow('limit of 32768');
    await refused(session.say('Hi', { session_id: 'nope' }), 404, 'session_not_found');
    await refused(api.getTurn({ ...session.at, turn_id: 'nope' }), 404, 'turn_not_found');
    await refused(openSession('a\0'), 422, 'invalid_request');
    const changes = [
      { name: 'Finish_Turn' },
      { name: order[0] },
      { name: 'a b' },
      { parameters_json: '{' },
      { parameters_json: '{"type":"nonsense"}' },
    ];
    for (const tools of [
      ...changes.map((change) => [{ ...locationTool, ...change }]),
      [locationTool, locationTool],
    ]) {
      await refused(openSession('ana', tools), 422, 'invalid_device_tool');
    }
    await world.platform
      .client(TenantServiceDefinition)
      .putTenant({ ...address, suspended: true, builtins: {} });
    await refused(session.say('Hi'), 403, 'tenant_suspended');
  });

  it('let a caller token run turns', async () => {
    const session = await (await shop()).openSession();
    const caller = world.platform.client(OrchestratorServiceDefinition, callerToken);
    expect((await caller.startTurn({ ...session.at, message: 'Hi', wait: true })).turn!.reply).toBe('Hello.');
  });
});

describe('stored conversations', () => {
  const owners = async (partner_id: string, table: string) =>
    world.platform.db(`orchestrator.${table}`).where({ partner_id }).pluck('user_id');

  it('go with their user, and then with their tenant', async () => {
    const { openSession, address } = await shop();
    const [ana, bo] = [await openSession('ana'), await openSession('bo')];
    await Promise.all([ana.say('Hi'), bo.say('Hi')]);
    const tenants = world.platform.client(TenantServiceDefinition);
    await tenants.eraseUser({ ...address, user_id: 'ana' });
    await until(async () => (await owners(address.partner_id, 'sessions')).length === 1);
    expect(await owners(address.partner_id, 'turns')).toEqual(['bo']);
    await refused(ana.say('Hi'), 404, 'session_not_found');
    await tenants.deleteTenant(address);
    await until(async () => (await owners(address.partner_id, 'sessions')).length === 0);
    expect(await owners(address.partner_id, 'turns')).toEqual([]);
  });

  it('expire, unless they still wait', async () => {
    const { openSession, address } = await shop();
    await (await openSession('ana')).say('Hi');
    world.model.script = callThenReport([refund]);
    await (await openSession('bo')).say('Refund');
    const purges = createPurges(world.platform.db);
    await purges.expire(address.partner_id, new Date(Date.now() - 60_000));
    expect(await owners(address.partner_id, 'turns')).toHaveLength(2);
    await purges.expire(address.partner_id, new Date(Date.now() + 60_000));
    expect([await owners(address.partner_id, 'turns'), await owners(address.partner_id, 'sessions')]).toEqual(
      [['bo'], ['bo']],
    );
  });
});
