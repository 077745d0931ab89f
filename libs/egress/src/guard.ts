import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { ServiceError } from '@toolyard/service-error';
import { buildConnector } from 'undici';
import { isAddressAllowed, type PrivateNetworks } from './addresses.ts';

const connectTimeoutMs = 10_000;
// Node gives up on each of a host's addresses after 250 ms, less than a round trip across the world.
const addressTimeoutMs = 2000;

/** The permitted addresses of a URL's host; throws 400 `address_not_allowed` if it has none. */
export async function resolveAllowed(url: URL, privateNetworks: PrivateNetworks): Promise<LookupAddress[]> {
  // An IP literal comes back as itself, without a query.
  const found = await lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true });
  const allowed = found.filter(({ address }) => isAddressAllowed(address, url.protocol, privateNetworks));
  if (allowed.length > 0) return allowed;
  // The address stays out of the message: it would map the operator's network for a partner.
  const detail = found.some(({ address }) => isAddressAllowed(address, 'https:', privateNetworks))
    ? `Plain http to ${url.hostname} is not allowed outside TOOLYARD_PRIVATE_NETWORKS. Use https.`
    : `The host ${url.hostname} resolves to a private or reserved address outside TOOLYARD_PRIVATE_NETWORKS.`;
  throw new ServiceError(400, 'address_not_allowed', detail);
}

/** Connects only to addresses that it has just checked, so a DNS answer cannot change in between. */
export function guardedConnector(url: URL, privateNetworks: PrivateNetworks): buildConnector.connector {
  // Look-ups share two threads, so a burst of connections to a name that resolves slowly would hold up every host.
  let resolving: Promise<LookupAddress[]> | undefined;
  const resolve = () =>
    (resolving ??= resolveAllowed(url, privateNetworks).finally(() => (resolving = undefined)));
  const guardedLookup: LookupFunction = (_hostname, _options, callback) => {
    resolve().then(
      (addresses) => callback(null, addresses),
      (error: Error) => callback(error, []),
    );
  };
  // With autoSelectFamily, Node asks the look-up for every address and tries each in turn.
  const connect = buildConnector({
    lookup: guardedLookup,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: addressTimeoutMs,
    timeout: connectTimeoutMs,
  });
  return (options, callback) => {
    if (!isIP(options.hostname)) return connect(options, callback);
    // Node skips the look-up for an IP literal.
    resolve()
      .then(() => connect(options, callback))
      .catch((error: Error) => callback(error, null));
  };
}
