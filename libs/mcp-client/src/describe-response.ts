// Turns what a server did into a Fault that a partner can act on.
import type { ResponseHeaders } from '@toolyard/egress';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '@toolyard/json';
import { hasCode } from '@toolyard/service-error';
import { Fault } from './fault.ts';
import { parsePayload } from './parse-payload.ts';
import type { Wire } from './wire.ts';

export function header(headers: ResponseHeaders, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value[0] : value;
}

function retryAfterMs(headers: ResponseHeaders): number | undefined {
  const value = header(headers, 'retry-after')?.trim() ?? '';
  const delayMs = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isFinite(delayMs) ? Math.max(0, delayMs) : undefined;
}

function wordsOf({ redactor }: Wire, value: Json): string {
  return redactor.quote(typeof value === 'string' ? value : stringifyJson(redactor.json(value)));
}

export function rpcFault(wire: Wire, error: Json, status = 200, headers: ResponseHeaders = {}): Fault {
  const { code, message, data }: JsonObject = isJsonObject(error) ? error : {};
  const rpcCode = typeof code === 'number' ? code : undefined;
  const said = wordsOf(wire, message ?? error);
  const what = rpcCode === undefined ? 'an error' : `JSON-RPC error ${rpcCode}`;
  const facts = { sent: true, status, rpcCode, rpcData: data, said, retryAfterMs: retryAfterMs(headers) };
  return new Fault(
    'rejected',
    `answered ${status < 300 ? '' : `HTTP ${status} with `}${what}: "${said}"`,
    facts,
  );
}

/** For a whole response that did not hold the awaited result. */
export function responseFault(wire: Wire, status: number, headers: ResponseHeaders, body: string): Fault {
  const location = header(headers, 'location');
  if (status >= 300 && status < 400 && location) {
    // Resolving a URL respells it, so the token goes first.
    const safe = wire.redactor.text(location);
    const target = wire.redactor.quote(URL.parse(safe, wire.url.href)?.href ?? safe);
    const rule = 'Only a few 307 or 308 redirects within one origin are followed, so register the final URL';
    return new Fault('rejected', `answered HTTP ${status}, a redirect to ${target}. ${rule}`, {
      sent: true,
      status,
    });
  }
  // Some servers frame even an HTTP error as an event.
  const payload = parsePayload(body) ?? parsePayload(/^data:(.*)$/m.exec(body)?.[1] ?? '');
  // Without the `jsonrpc` member, an error's code is some other API's and proves nothing.
  if (status >= 300 && isJsonObject(payload) && payload.jsonrpc && payload.error) {
    return rpcFault(wire, payload.error, status, headers);
  }
  const type = [header(headers, 'content-type') ?? 'no content type', header(headers, 'content-encoding')];
  const said = wordsOf(wire, payload ?? body);
  const answered = `answered HTTP ${status} (${wire.redactor.quote(type.filter(Boolean).join(', '))})`;
  const message = `${answered}${status < 300 ? ' without a JSON-RPC reply to the request' : ''}${said && `: "${said}"`}`;
  const facts = { sent: true, status, said, retryAfterMs: retryAfterMs(headers) };
  return new Fault(status < 300 ? 'unanswered' : 'rejected', message, facts);
}

export function networkFault(wire: Wire, error: NodeJS.ErrnoException, sent: boolean): Fault {
  if (hasCode(error, 'address_not_allowed')) return new Fault('forbidden_address', error.message, { sent });
  // A system error's message holds the resolved address, which is the operator's business.
  const isSystemError = error.syscall !== undefined || error.name === 'AggregateError';
  const reason = wire.redactor.quote((isSystemError && error.code) || error.message);
  const what = sent ? 'lost the connection before it answered' : `could not be reached at ${wire.url.host}`;
  return new Fault('network', `${what} (${reason})`, { sent });
}
