import {
  type ChatMessage,
  OrchestratorServiceDefinition,
  TenantServiceDefinition,
} from '@toolyard/contracts';
import { callThenReport } from '@toolyard/testing/model-server';
import { callerToken } from '@toolyard/testing/settings';
import { readTool, textResult } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { describe, expect, it } from 'vitest';
import { createPurges } from '../src/store/purges.ts';
import { cart, expectRefusal, gate, locationTool, order, refund, useWorld } from './world.ts';

const world = useWorld({
  TOOLYARD_MAX_RUNNING_TURNS: '12',
});
const { shop, lastRequest, lastTexts } = world;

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
    await expectRefusal(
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
    const { warnings } = await session.say('Track my parcel\0');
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
      await Promise.all(calls.map((call) => expectRefusal(call, 404, 'session_not_found')));
    }
    await expectRefusal(
      api.createSession({ ...address, user_id: 'ana', acting_user_id: 'bo', device_tools: [] }),
      403,
      'forbidden',
    );
    await expectRefusal(
      api.createSession({ ...address, user_id: 'bo', acting_user_id: 'bo', device_tools: [locationTool] }),
      403,
      'forbidden',
    );
  });

  it('who arrive in a crowd get a session each, and share commits', async () => {
    const { api, address } = await shop();
    const users = Array.from({ length: 50 }, (_, index) => `user-${index}`);
    const opened = await Promise.all(
      users.map((user_id) => api.createSession({ ...address, user_id, device_tools: [] })),
    );
    const { db } = world.platform;
    const stored = await db('orchestrator.sessions')
      .whereIn('user_id', users)
      .select('id', 'user_id', 'xmin');
    const ownerOf = new Map(stored.map(({ id, user_id }) => [id, user_id]));
    expect(opened.map(({ session }) => ownerOf.get(session!.id))).toEqual(users);
    expect(new Set(stored.map(({ xmin }) => xmin)).size).toBeLessThan(users.length);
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
    await expectRefusal(session.say('Three'), 429, 'token_budget_exceeded');
    await world.platform.db.raw('update orchestrator.daily_tokens set day = day - 1');
    expect((await session.say('Three')).status).toBe('completed');
  });

  it("shed a tenant's turns beyond its share, and leave its queued ones waiting while others run", async () => {
    const [{ openSession }, other] = [await shop(), await shop()];
    const answer = gate();
    world.model.script = ({ message }) => (message === 'Hi' ? answer.opened.then(() => 'Hello.') : 'Hello.');
    const sessions = await Promise.all(Array.from({ length: 9 }, (_, index) => openSession(`user-${index}`)));
    const running = sessions.slice(1).map(({ say }) => say('Hi'));
    await until(() => world.model.requests.length === 8);
    await expectRefusal(sessions[0]!.say('Hi'), 429, 'rate_limited');

    const neighbour = await other.openSession();
    const ended = [await neighbour.say('Hey'), await neighbour.say('Hey')];
    const { db } = world.platform;
    const { tenant_id, partner_id } = await db('orchestrator.turns')
      .where({ session_id: sessions[1]!.at.session_id })
      .first();
    const requeue = { status: 'queued', due_at: db.fn.now(), kind: 'task' };
    await db('orchestrator.turns')
      .where({ id: ended[0]!.id })
      .update({ ...requeue, tenant_id, partner_id });
    await db('orchestrator.turns').where({ id: ended[1]!.id }).update(requeue);
    await neighbour.ended(ended[1]!);
    const statusOfHeld = async () =>
      (await db('orchestrator.turns').where({ id: ended[0]!.id }).first()).status;
    expect(await statusOfHeld()).toBe('queued');
    answer.open();
    await Promise.all(running);
    await until(async () => !/queued|running/.test(await statusOfHeld()));
  });

  it('refuse bad input with its cause', async () => {
    const { openSession, api, address } = await shop();
    const session = await openSession();
    await expect(session.say(' \n')).rejects.toThrow('message is empty');
    await expect(session.say('x'.repeat(32_769))).rejects.toThrow('limit of 32768');
    await expectRefusal(session.say('Hi', { session_id: 'nope' }), 404, 'session_not_found');
    await expectRefusal(api.getTurn({ ...session.at, turn_id: 'nope' }), 404, 'turn_not_found');
    await expectRefusal(openSession('a\0'), 422, 'invalid_request');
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
      await expectRefusal(openSession('ana', tools), 422, 'invalid_device_tool');
    }
    await world.platform
      .client(TenantServiceDefinition)
      .putTenant({ ...address, suspended: true, builtins: {} });
    await expectRefusal(session.say('Hi'), 403, 'tenant_suspended');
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
    await expectRefusal(ana.say('Hi'), 404, 'session_not_found');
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
