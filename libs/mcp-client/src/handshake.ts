// Finds out what a server speaks: the 2026 probe, then Streamable HTTP's handshake, then HTTP+SSE.
import { isJsonObject, type Json } from '@toolyard/json';
import { asFault, Fault } from './fault.ts';
import type { Budget, Link } from './link.ts';
import { SdkSession } from './sdk-session.ts';
import { SseLink } from './sse-link.ts';
import { StreamableLink } from './streamable-link.ts';
import { clientInfo, modernRevision, type Endpoint, type Wire } from './wire.ts';

export type Remembered = Pick<Endpoint, 'protocolVersion' | 'transport'>;

/** What every 2026 request carries in `_meta`. */
export const modernMeta = {
  'io.modelcontextprotocol/protocolVersion': modernRevision,
  'io.modelcontextprotocol/clientCapabilities': {},
  'io.modelcontextprotocol/clientInfo': clientInfo,
};

// A server may meet a guess that it does not understand with silence.
const guessTimeoutMs = 3000;

export function modernLink(wire: Wire): Link {
  const link = new StreamableLink(wire);
  link.protocolVersion = modernRevision;
  return link;
}

function listsModern(value: Json | undefined, key: string): boolean {
  const versions = isJsonObject(value) && value[key];
  return Array.isArray(versions) && versions.includes(modernRevision);
}

/** Whether a fault would meet any other revision just the same. */
function isFinal(fault: Fault, { cutoff }: Budget): boolean {
  const { sent, status } = fault.facts;
  if (cutoff.reached || (!sent && fault.kind !== 'timeout')) return true;
  return fault.redirected || status === 401 || status === 429;
}

async function probe(wire: Wire, budget: Budget): Promise<Link> {
  const link = modernLink(wire);
  const discover = () => link.request('server/discover', JSON.stringify({ _meta: modernMeta }), [], budget);
  const { result } = await discover().catch((error: unknown) => {
    // During a rollout, one replica can refuse a revision that it knows the others to speak.
    if (listsModern(asFault(error).facts.rpcData, 'supported')) return discover();
    throw error;
  });
  if (listsModern(result, 'supportedVersions')) return link;
  throw new Fault('unanswered', `did not list ${modernRevision}`, { sent: true }).at('server/discover');
}

/** Throws the Fault that says most about why the server cannot be used. */
export async function handshake(wire: Wire, remembered: Remembered, budget: Budget): Promise<SdkSession> {
  const guess = (open: (budget: Budget) => Promise<Link>): Promise<Link> =>
    budget.cutoff.within(guessTimeoutMs, (cutoff) => open({ ...budget, cutoff }));

  async function attempt(opening: Link | Promise<Link>): Promise<SdkSession | Fault> {
    let link: Link | undefined;
    try {
      link = await opening;
      return await new SdkSession(link, wire, budget).connect();
    } catch (error) {
      void link?.close();
      const fault = asFault(error);
      if (isFinal(fault, budget)) throw fault;
      return fault;
    }
  }

  let mayBeModern = true;
  if (remembered.transport === 'http+sse') {
    const known = await attempt(guess((budget) => new SseLink(wire).open(budget)));
    if (known instanceof SdkSession) return known;
  } else if ((remembered.protocolVersion || modernRevision) === modernRevision) {
    const probed = await attempt(guess((budget) => probe(wire, budget)));
    if (probed instanceof SdkSession) return probed;
    // Silence or a 5xx says nothing about the revision.
    mayBeModern = probed.code === 'tool_server_unreachable';
  }

  const initialized = await attempt(new StreamableLink(wire));
  if (initialized instanceof SdkSession) return initialized;
  const { status = 0, rpcData } = initialized.facts;
  if (listsModern(rpcData, 'supported')) return new SdkSession(modernLink(wire), wire, budget).connect();
  // A host that is down is spared further guesses.
  if (initialized.unauthorized || initialized.kind === 'network' || status > 501) throw initialized;

  const sse = new SseLink(wire);
  const streamed = await attempt(status === 405 ? sse.open(budget) : guess((budget) => sse.open(budget)));
  if (streamed instanceof SdkSession) return streamed;
  const probed = mayBeModern && (await attempt(probe(wire, budget)));
  if (probed instanceof SdkSession) return probed;
  throw sse.spokeSse || (streamed.unauthorized && status === 405) ? streamed : initialized;
}
