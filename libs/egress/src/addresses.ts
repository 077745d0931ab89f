import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type PrivateNetworks = [Address, number][];

export const egressSettings = {
  TOOLYARD_PRIVATE_NETWORKS: z
    .string()
    .default('')
    .transform((list): string[] => list.split(/[\s,]+/).filter(Boolean))
    .refine((entries) => entries.every(isCidr), 'must be comma-separated CIDRs, such as 10.0.0.0/8,fd00::/8')
    .transform((entries): PrivateNetworks => entries.map((entry) => ipaddr.parseCIDR(entry))),
};

// ipaddr.js alone also reads octal and shortened forms, which would turn the typo 10/8 into 0.0.0.10/8.
function isCidr(entry: string): boolean {
  return ipaddr.isValidCIDR(entry) && isIP(entry.slice(0, entry.indexOf('/'))) !== 0;
}

const globalUnicast = ipaddr.parseCIDR('2000::/3');
const nat64 = ipaddr.parseCIDR('64:ff9b::/96');

function isInside(address: Address, network: [Address, number]): boolean {
  return address.kind() === network[0].kind() && address.match(network);
}

function isPublic(address: Address): boolean {
  // An IPv6-only cluster reaches every IPv4 host through NAT64, so the embedded address decides.
  if (isInside(address, nat64)) return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || isInside(address, globalUnicast));
}

/** Whether a connection to this IP address is permitted. `protocol` is a URL's, such as `https:`. */
export function isAddressAllowed(ip: string, protocol: string, privateNetworks: PrivateNetworks): boolean {
  // The URL parser spells ::a.b.c.d in hexadecimal, so that ipaddr.js does not mistake it for IPv4-mapped.
  const canonical = isIP(ip) === 6 ? URL.parse(`http://[${ip}]`)?.hostname.slice(1, -1) : ip;
  if (!canonical || !isIP(canonical)) return false;
  const address = ipaddr.process(canonical);
  if (privateNetworks.some((network) => isInside(address, network))) return true;
  return protocol === 'https:' && isPublic(address);
}
