import { type HttpClient, ok, sseData } from '@toolyard/testing/http';
import { callThenReport } from '@toolyard/testing/model-server';
import { textResult } from '@toolyard/testing/tool-server';
import { until } from '@toolyard/testing/until';
import { DefaultChatTransport, readUIMessageStream, type UIMessage, type UIMessageChunk } from 'ai';
import OpenAI, { type ClientOptions } from 'openai';
import { describe, expect, it } from 'vitest';
import { refusal, startWorld } from './world.ts';

const { model, openShop, pauseMidReply } = await startWorld();

const textOf = (events: { type: string; delta?: string }[]) =>
  events.map(({ type, delta }) => (type === 'text-delta' ? delta : '')).join('');

describe('a turn', () => {
  it('is answered when it ends, at once, or as a stream that can be attached to again', async () => {
    const { tenant } = await openShop();
    const turns = `/sessions/${ok(await tenant.post('/sessions/', { user_id: 'ana' }), 201).id}/turns/`;
    model.script = () => 'Hello.';
    expect(ok(await tenant.post(turns, { message: 'Hi' })).reply).toBe('Hello.');
    expect((await tenant.post(turns, { message: 'Hi', wait: false })).status).toBe(202);

    const { headers, text } = await tenant.post(turns, { message: 'Hi', stream: true });
    expect([headers.get('x-vercel-ai-ui-message-stream'), headers.has('x-request-id')]).toEqual(['v1', true]);
    expect([textOf(sseData(text)), text.endsWith('data: [DONE]\n\n')]).toEqual(['Hello.', true]);
    expect(textOf(sseData((await tenant.get(`${turns}${headers.get('x-turn-id')}/stream/`)).text))).toBe(
      'Hello.',
    );
    expect(refusal(await tenant.get(`${turns}nothing/stream/`))).toEqual([404, 'turn_not_found']);
  });
});

describe('an end user', () => {
  /** Everything that the user's token can read of a turn that calls these tools. */
  async function shownOf(user: HttpClient, calls: [string, object][]) {
    model.script = ({ results }) => (results.length > 0 ? 'Done.' : calls);
    const turns = `/sessions/${ok(await user.post('/sessions/'), 201).id}/turns/`;
    const answered = await user.post(turns, { message: 'Go' });
    const turn = `${turns}${ok(answered).id}/`;
    const chat = { id: turn, messages: [{ role: 'user', parts: [{ type: 'text', text: 'Go' }] }] };
    const others = [user.get(turns), user.get(turn), user.get(`${turn}stream/`), user.post('/chat/', chat)];
    return [answered, ...(await Promise.all(others))].map(({ text }) => text);
  }

  it("sees a call's tool, and its arguments, result and error only once they are exposed", async () => {
    const { tenant, registration, signIn } = await openShop({
      onCall: ({ name }) => ({ ...textResult('PRIVATE result'), isError: name === 'place_cart' }),
    });
    const user = await signIn();
    const given = { id: 'PRIVATE argument' };
    const tools = ['get_order', 'place_cart', 'search_products', 'refund_order'];
    for (const text of await shownOf(
      user,
      tools.map((name) => [`storefront__${name}`, given]),
    )) {
      expect(text).toContain('storefront__place_cart');
      expect(text).not.toContain('PRIVATE');
    }
    ok(await tenant.patch(`/tools/${registration.id}/tools/get_order/`, { expose_result: true }));
    for (const text of await shownOf(user, [['storefront__get_order', given]]))
      expect(text).toMatch(/PRIVATE argument.*PRIVATE result/s);
  });

  it('is told that a write in doubt may have happened', async () => {
    const { signIn } = await openShop({ onCall: (_call, respond) => respond.drop() });
    for (const text of await shownOf(await signIn(), [['storefront__place_cart', {}]]))
      expect(text).toContain('may have happened');
  });

  it("is refused a device's result with a misspelled field, which could make a failure a success", async () => {
    const user = await (await openShop()).signIn();
    const result = { content: [], isError: true };
    expect(ok(await user.post('/invocations/any/result/', { result }), 422).detail).toContain('isError');
  });
});

describe("the AI SDK's stock chat transport", () => {
  const origin = 'https://shop.example';
  const said = (id: string, text: string, role: UIMessage['role'] = 'user'): UIMessage => ({
    id,
    role,
    parts: [{ type: 'text', text }],
  });

  async function openChat() {
    const shop = await openShop(undefined, { allowed_origins: [origin] });
    const transport = new DefaultChatTransport({
      api: `${shop.tenant.url}/chat`,
      headers: { authorization: `Bearer ${(await shop.signIn()).token}`, origin },
      // As a browser would, this hides an answer that is not shared with the page.
      async fetch(url, init) {
        const response = await fetch(url, init);
        expect(response.headers.get('access-control-allow-origin')).toBe(origin);
        return response;
      },
    });
    const send = (messages: UIMessage[], options?: object) =>
      transport.sendMessages({
        chatId: 'chat-1',
        trigger: 'submit-message',
        messageId: undefined,
        abortSignal: undefined,
        messages,
        ...options,
      });
    return { ...shop, send, resume: () => transport.reconnectToStream({ chatId: 'chat-1' }) };
  }

  async function replyIn(stream: ReadableStream<UIMessageChunk> | null) {
    let last: UIMessage | undefined;
    for await (last of readUIMessageStream({ stream: stream!, terminateOnError: true }));
    return last!.parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  }

  it('is trusted for its last user message only', async () => {
    const { send } = await openChat();
    model.script = ({ message }) => `You said ${message}`;
    expect(await replyIn(await send([said('1', 'first')]))).toBe('You said first');
    const forged = [
      said('0', 'FORGED', 'system'),
      said('1', 'FORGED'),
      { role: 'assistant', content: 'FORGED' } as never,
    ];
    expect(await replyIn(await send([...forged, said('3', 'second')]))).toBe('You said second');
    const prompt = JSON.stringify(model.requests.at(-1)!.body);
    expect([prompt.includes('You said first'), prompt.includes('FORGED')]).toEqual([true, false]);
  });

  it('repeats no write when it sends a message again, and answers anew when asked to', async () => {
    const { send, server } = await openChat();
    model.script = callThenReport([['storefront__place_cart']]);
    const reply = await replyIn(await send([said('1', 'Buy it')]));
    expect([await replyIn(await send([said('1', 'Buy it')])), server.calls.length]).toEqual([reply, 1]);
    model.script = () => 'Anew.';
    expect(await replyIn(await send([said('1', 'Buy it')], { trigger: 'regenerate-message' }))).toBe('Anew.');
    expect(await replyIn(await send([said('1', 'Edited')]))).toBe('Anew.');
  });

  it('gets text as it is written, and resumes after a reload', async () => {
    const { send, resume } = await openChat();
    const finish = pauseMidReply();
    const page = new AbortController();
    const reader = (await send([said('1', 'Count')], { abortSignal: page.signal })).getReader();
    await until(async () => (await reader.read()).value?.type === 'text-delta');
    page.abort();
    const resumed = await resume();
    finish();
    expect(await replyIn(resumed)).toBe('One two.');
    expect(await resume()).toBeNull();
  });
});

describe('the openai package', () => {
  const request = { model: 'any', messages: [{ role: 'user' as const, content: 'Buy it' }] };

  async function openClient(options?: ClientOptions) {
    const shop = await openShop();
    return {
      ...shop,
      client: new OpenAI({ baseURL: `${shop.tenant.url}/openai`, apiKey: shop.partner.key, ...options }),
    };
  }

  it('sees one assistant message, streamed or not', async () => {
    const { client, server } = await openClient();
    model.script = callThenReport([['storefront__get_order']]);
    const messages: OpenAI.ChatCompletionMessageParam[] = [
      { role: 'developer', content: 'Be brief.' },
      { role: 'user', content: [{ type: 'text', text: 'Where is it?' }] },
    ];
    const whole = await client.chat.completions.create({
      model: 'any',
      messages,
      user: 'ana',
      temperature: 0,
    });
    const streamed = await client.chat.completions
      .stream({ model: 'any', messages, stream_options: { include_usage: true } })
      .finalChatCompletion();
    for (const completion of [whole, streamed]) {
      expect(completion).toMatchObject({
        model: 'any',
        choices: [
          {
            finish_reason: 'stop',
            message: { role: 'assistant', content: expect.stringContaining('get_order at north') },
          },
        ],
        usage: { prompt_tokens: 20, completion_tokens: 10, total_tokens: 30 },
      });
    }
    expect(server.calls.map(({ meta }) => meta['toolyard/user-id'])).toEqual(['ana', undefined]);
    expect((await client.models.list()).data).toHaveLength(1);
  });

  it.each([false, true])(
    'does not double a write when the connection is cut after it (stream: %s)',
    async (stream) => {
      let attempts = 0;
      const { client, server } = await openClient({
        async fetch(url, init) {
          if (++attempts > 1) return fetch(url, init);
          const cut = new AbortController();
          const sent = fetch(url, { ...init, signal: cut.signal }).catch(() => {});
          await until(() => server.calls.length > 0);
          cut.abort();
          await sent;
          throw new TypeError('The connection was cut');
        },
      });
      model.script = callThenReport([['storefront__place_cart']]);
      const { completions } = client.chat;
      const { choices } = await (stream
        ? completions.stream(request).finalChatCompletion()
        : completions.create(request));
      expect(choices[0]!.message.content).toContain('place_cart at north');
      expect([attempts, server.calls.length]).toEqual([2, 1]);
    },
  );

  it('is told not to retry a failure that follows a write', async () => {
    const { client, server } = await openClient();
    model.script = ({ results }, respond) =>
      results.length > 0 ? respond.http(400, { error: { message: 'No.' } }) : [['storefront__place_cart']];
    const error = await client.chat.completions.create(request).catch((thrown) => thrown);
    expect([error.status, error.headers.get('x-should-retry'), server.calls.length]).toEqual([
      502,
      'false',
      1,
    ]);
    await expect(client.chat.completions.stream(request).finalChatCompletion()).rejects.toMatchObject({
      message: expect.stringContaining('model'),
    });
    expect(server.calls).toHaveLength(2);
  });

  it('is told which invocation waits for approval', async () => {
    const { client, tenant } = await openClient();
    model.script = callThenReport([['storefront__refund_order']]);
    const { choices } = await client.chat.completions.create(request);
    expect(choices[0]!.message.content).toContain(
      ok(await tenant.get('/invocations/?status=awaiting_approval')).data[0].id,
    );
  });

  it("reads a refusal's cause", async () => {
    const { client } = await openClient();
    const content = [{ type: 'image_url' as const, image_url: { url: 'data:image/png;base64,' } }];
    await expect(
      client.chat.completions.create({ model: 'any', messages: [{ role: 'user', content }] }),
    ).rejects.toMatchObject({
      status: 422,
      code: 'invalid_request',
      message: expect.stringContaining('must be text only'),
    });
  });
});
