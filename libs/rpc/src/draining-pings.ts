import { type Http2Session, performServerHandshake } from 'node:http2';
import { PassThrough } from 'node:stream';

type Pong = (error: Error | null, durationMs: number) => void;
type Ping = (this: Http2Session, ...parameters: [Pong] | [Buffer, Pong]) => boolean;

// Longer than the longest tool call. After it, a peer that vanished in mid-drain is given up on.
const longestDrainMs = 330_000;
const drainingSince = new WeakMap<Http2Session, number>();
let installed = false;

/**
 * Node fails any ping on a session that is draining, and grpc-js takes that for a dead peer: either end would cut
 * the calls under way at its next keepalive. It offers no way to its sessions, so their class is changed instead.
 */
export function letDrainsOutlastKeepalive(): void {
  if (installed) return;
  installed = true;
  const sample = performServerHandshake(new PassThrough());
  const everySession = Object.getPrototypeOf(Object.getPrototypeOf(sample)) as { ping: Ping };
  sample.destroy();
  const send = everySession.ping;
  everySession.ping = function (...parameters) {
    if (this.closed && !drainingSince.has(this)) drainingSince.set(this, performance.now());
    const isDraining = performance.now() - (drainingSince.get(this) ?? -Infinity) < longestDrainMs;
    if (!isDraining || this.destroyed) return send.apply(this, parameters);
    setImmediate(parameters.at(-1) as Pong, null, 0);
    return true;
  };
}
