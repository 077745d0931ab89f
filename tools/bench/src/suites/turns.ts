import { open, type Request, send, sendForJson } from '../http.ts';
import { compare, type Contender, drive } from '../measure.ts';
import { answerFor, Partner, tokenOf } from '../partner.ts';
import { printCosts, printTable, ratio, withSpread } from '../report.ts';
import type { Rig } from '../rig.ts';

const question = (order: number) => `Where is order ${order}?`;
const inFlight = 8;

/** Reads a whole UI message stream, and answers with the milliseconds to its first token. */
async function timeFirstToken(request: Request, order: number): Promise<number> {
  const startedAt = performance.now();
  let firstTokenMs = 0;
  let text = '';
  for await (const chunk of (await open(request)).body) {
    text += String(chunk);
    if (!firstTokenMs && text.includes('"text-delta"')) firstTokenMs = performance.now() - startedAt;
  }
  const reply = [...text.matchAll(/"delta":"(.*?)"/g)].map(([, delta]) => delta).join('');
  if (reply !== answerFor(order)) throw new Error(`The stream was wrong: ${text.slice(0, 1000)}`);
  return firstTokenMs;
}

function asking(ask: (order: number, body: object) => Request, stream: boolean): Contender['call'] {
  return async (order) => {
    const request = ask(order, { message: question(order), stream });
    if (stream) return timeFirstToken(request, order);
    await send(request, `"reply":"${answerFor(order)}"`);
    return undefined;
  };
}

async function openSessions(partner: Partner, count: number, earlierTurns: number) {
  const sessions: string[] = [];
  const ask = (order: number, body: object) =>
    partner.request(`/tenants/shop-0/sessions/${sessions[order % count]}/turns/`, body);
  for (let user = 0; user < count; user++) {
    const opening = partner.request('/tenants/shop-0/sessions/', { user_id: `shopper-${user}` });
    sessions.push((await sendForJson<{ id: string }>(opening)).id);
  }
  await drive(asking(ask, false), { inFlight, calls: count * earlierTurns });
  return ask;
}

async function startChatting(rig: Rig) {
  const baseUrl = `${(await rig.startPeer('model')).origin}/v1`;
  const settings = { TOOLYARD_MODEL: 'openai-compatible:instant', TOOLYARD_MODEL_BASE_URL: baseUrl };
  const platform = await rig.startPlatform({ settings });
  return async (tools: number, earlierTurns: number) => {
    const url = await rig.upstreamUrl({ tools });
    const { origin, pids } = await rig.startPeer('sdk-loop', url, tokenOf(0), baseUrl, `${earlierTurns}`);
    return {
      partner: await Partner.withOneMerchant(platform, url, { turns_per_user_minute: 1_000_000 }),
      baseline: (stream: boolean): Contender => ({
        name: 'AI SDK loop',
        pids,
        call: asking((_, body) => ({ origin, path: '/', key: '', body }), stream),
      }),
    };
  };
}

export async function turns(rig: Rig): Promise<void> {
  const start = await startChatting(rig);
  const rows = [];
  for (const [tools, earlierTurns] of [
    [5, 1],
    [500, 1],
    [5, 200],
    [500, 200],
  ] as const) {
    const { partner, baseline } = await start(tools, earlierTurns);
    // A short history is made anew for each round; a long one hardly grows in one.
    const calls = earlierTurns === 1 ? 120 : 32;
    let ask = await openSessions(partner, earlierTurns === 1 ? calls : inFlight, earlierTurns);
    const ours = (stream: boolean): Contender => ({
      name: 'Toolyard',
      pids: partner.platform.pids,
      prepare: async () => earlierTurns === 1 && (ask = await openSessions(partner, calls, 1)),
      call: asking((order, body) => ask(order, body), stream),
    });
    const costs = await compare([baseline(false), ours(false)], { inFlight, calls }, 3);
    const waits = await compare([baseline(true), ours(true)], { inFlight: 1, calls: 16 }, 3);
    rows.push([
      `${tools} tools, ${earlierTurns} earlier`,
      ...costs.map(({ cpuMicros }) => withSpread(cpuMicros)),
      ratio(costs[1]!.cpuMicros.median, costs[0]!.cpuMicros.median),
      ...waits.map(({ medianMs }) => withSpread(medianMs)),
    ]);
  }
  printTable(
    'A turn with one tool call',
    ['', 'AI SDK loop, µs', 'Toolyard, µs', 'Of the loop', "Loop's first token, ms", "Toolyard's, ms"],
    rows,
  );
}

export async function chat(rig: Rig): Promise<void> {
  const { partner, baseline } = await (await startChatting(rig))(5, 0);
  const { pids } = partner.platform;
  const { token } = await sendForJson<{ token: string }>(
    partner.request('/tenants/shop-0/tokens/', { user_id: 'shopper' }),
  );
  const calls = 200;
  let ask = await openSessions(partner, 1, 0);
  const contenders: Contender[] = [
    baseline(true),
    {
      name: 'Toolyard: a streamed turn',
      pids,
      prepare: async () => (ask = await openSessions(partner, calls, 0)),
      call: asking((order, body) => ask(order, body), true),
    },
    {
      name: 'Toolyard: useChat',
      pids,
      call(order) {
        const messages = [{ id: 'm1', role: 'user', parts: [{ type: 'text', text: question(order) }] }];
        const body = { id: crypto.randomUUID(), messages, trigger: 'submit-message' };
        return timeFirstToken({ ...partner.request('/tenants/shop-0/chat/', body), key: token }, order);
      },
    },
    {
      name: 'Toolyard: OpenAI-compatible chat',
      pids,
      async call(order) {
        const body = { model: 'any', messages: [{ role: 'user', content: question(order) }] };
        await send(partner.request('/tenants/shop-0/openai/chat/completions', body), answerFor(order));
      },
    },
  ];
  printCosts('A first turn, through each chat interface', await compare(contenders, { inFlight, calls }, 3));
}
