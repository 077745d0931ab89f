export { egressSettings, type PrivateNetworks } from './addresses.ts';
export { checkUrl, isAllowedHostEntry } from './allowed-hosts.ts';
export { Egress } from './egress.ts';
export type { Exchange, OutboundRequest, ResponseHeaders, ResponseReader } from './exchange.ts';
