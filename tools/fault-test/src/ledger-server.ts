// A partner's server that misbehaves, and keeps its own record of what it really did.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type RecordedCall,
  type Responder,
  startToolServer,
  textResult,
  type ToolServer,
  writeTool,
} from '@toolyard/testing/tool-server';
import { chance } from './chance.ts';

export const ledgerTools = { never: 'send_mail', transactional: 'place_order' } as const;

export interface Effect {
  /** The number that the driver gave the write. */
  write: number;
  invocationId: string;
  merchant: string;
}

export interface LedgerServer {
  server: ToolServer;
  effects: Effect[];
  /** How often each fault was played. */
  faults: Record<string, number>;
}

/** `act` has the effect, and answers with the tool's result. */
type Behaviour = (act: () => unknown, respond: Responder) => unknown;

const after =
  (misbehave: (respond: Responder) => void): Behaviour =>
  (act, respond) => {
    act();
    misbehave(respond);
  };

const faults: Record<string, Behaviour> = {
  'drop before the effect': (_act, respond) => respond.drop(),
  'drop after the effect': after((respond) => respond.drop()),
  '502 before the effect': (_act, respond) => respond.http(502),
  '502 after the effect': after((respond) => respond.http(502)),
  'internal error after the effect': after((respond) => respond.error(-32603, 'Internal error')),
  'unreadable answer': after((respond) =>
    respond.http(200, '{"jsonrpc":', { 'content-type': 'application/json' }),
  ),
  'no answer': after((respond) => respond.hang()),
  'late effect': (act) => sleep(200).then(act),
  'late answer': (act) => sleep(200, act()),
  '429': (_act, respond) => respond.http(429),
  refusal: (_act, respond) => respond.error(-32602, 'Invalid params'),
};

const faultRate = 0.15;
const soldOutRate = 0.03;

/** Merchant `n` is `merchant-n`, with the token `token-of-merchant-n`. */
export async function startLedgerServer(seed: number, merchants: number): Promise<LedgerServer> {
  const effects: Effect[] = [];
  const played: Record<string, number> = {};
  const arrivals = new Map<number, number>();
  const ordersPlaced = new Set<string>();

  function act({ name, meta, merchant }: RecordedCall, write: number): unknown {
    if (chance(seed, 'sold out', write) < soldOutRate) return { ...textResult('Sold out.'), isError: true };
    const invocationId = meta['toolyard/invocation-id'] as string;
    // Only the transactional tool de-duplicates, and only on the id that the platform sends.
    if (!ordersPlaced.has(invocationId)) effects.push({ write, invocationId, merchant: merchant! });
    if (name === ledgerTools.transactional) ordersPlaced.add(invocationId);
    return textResult(`Done: ${write}`);
  }

  const properties = { write: { type: 'integer' } };
  const names = Array.from({ length: merchants }, (_, index) => `merchant-${index}`);
  const server = await startToolServer({
    stateful: true,
    tokens: Object.fromEntries(names.map((name) => [`token-of-${name}`, name])),
    tools: [
      writeTool(ledgerTools.never, properties),
      writeTool(ledgerTools.transactional, properties, { _meta: { 'toolyard/retry': 'transactional' } }),
    ],
    onCall(call, respond) {
      const write = call.arguments.write as number;
      const arrival = (arrivals.get(write) ?? 0) + 1;
      arrivals.set(write, arrival);
      const kinds = Object.entries(faults);
      const fault = kinds[Math.floor((chance(seed, 'fault', write, arrival) / faultRate) * kinds.length)];
      if (!fault) return act(call, write);
      const [name, behave] = fault;
      played[name] = (played[name] ?? 0) + 1;
      return behave(() => act(call, write), respond);
    },
  });
  return { server, effects, faults: played };
}
