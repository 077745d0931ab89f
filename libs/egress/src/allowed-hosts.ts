import { isIP } from 'node:net';
import { ServiceError } from '@toolyard/service-error';

interface HostRule {
  hostname: string;
  subdomains: boolean;
  port: number | undefined;
}

const entryShape = /^(\*\.)?(\[[\da-f:.]+\]|[^\s:/?#@*\\%[\]]+)(?::(\d{1,5}))?$/i;
const hostnameShape = /^(?:\[.+\]|[\w-]{1,63}(?:\.[\w-]{1,63})*)$/;
const maxEntryLength = 261;

function hostnameOf(url: URL): string {
  return url.hostname.replace(/\.$/, '');
}

function parseRule(entry: string): HostRule | undefined {
  const [, wildcard, name, digits] = (entry.length <= maxEntryLength && entryShape.exec(entry)) || [];
  // Reading the name as a URL gives it the case, punycode and IP spelling of the hosts it is compared with.
  const url = name && URL.parse(`https://${name}`);
  if (!url) return undefined;
  const hostname = hostnameOf(url);
  const port = digits ? Number(digits) : undefined;
  if (!hostnameShape.test(hostname) || port === 0 || (port ?? 0) > 65_535) return undefined;
  if (wildcard && (isIP(hostname) || hostname.startsWith('['))) return undefined;
  return { hostname, subdomains: Boolean(wildcard), port };
}

/** Whether `entry` has one of the forms `name` (any port), `name:port` or `*.name`. */
export function isAllowedHostEntry(entry: string): boolean {
  return parseRule(entry) !== undefined;
}

/** `*.name` covers subdomains at any depth, but not `name` itself. Parses each entry: keep the answer on a hot path. */
export function isHostAllowed(url: URL, allowedHosts: readonly string[]): boolean {
  const hostname = hostnameOf(url);
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  return allowedHosts.some((entry) => {
    const rule = parseRule(entry);
    if (!rule || (rule.port ?? port) !== port) return false;
    return rule.subdomains ? hostname.endsWith(`.${rule.hostname}`) : hostname === rule.hostname;
  });
}

/**
 * Parses a URL that a partner gave, with no look-up or connection.
 * Throws 422 `invalid_url` or 400 `host_not_allowed`.
 */
export function checkUrl(
  text: string,
  allowedHosts: readonly string[],
  subject: 'tool server' | 'webhook',
): URL {
  const url = URL.parse(text);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw invalidUrl(`The ${subject} URL must be an absolute http or https URL.`);
  }
  if (!isHostAllowed(url, allowedHosts)) {
    throw new ServiceError(400, 'host_not_allowed', `That ${subject} host is not allowed by the platform.`);
  }
  if (url.username || url.password) {
    throw invalidUrl(`The ${subject} URL must not contain a user name or password.`);
  }
  return url;
}

function invalidUrl(message: string): ServiceError {
  return new ServiceError(422, 'invalid_url', message, { errors: [{ path: '/url', message }] });
}
