// The gateway as a caller sees it: raw requests, so that a test can also send wrong ones.
import { randomUUID } from 'node:crypto';
import { parseJson, stringifyJson } from '@toolyard/json';
import { adminKey } from './settings.ts';

export interface HttpAnswer {
  status: number;
  headers: Headers;
  text: string;
  /** Parsed, if it is JSON. */
  // oxlint-disable-next-line typescript/no-explicit-any -- A test asserts the shape that it expects.
  body: any;
}

/** A body that is not a string is sent as JSON. */
type Send = (path: string, body?: unknown, headers?: Record<string, string>) => Promise<HttpAnswer>;

export interface HttpClient extends Record<'get' | 'post' | 'put' | 'patch' | 'delete', Send> {
  /** What each path is appended to. */
  url: string;
}

export interface TestTenant extends HttpClient {
  /** Registers the server as `Storefront` with its tools on, and with `token-north` unless `fields` say otherwise. */
  register(server: { url: string }, fields?: object): Promise<HttpAnswer>;
  /** Calls one of that server's tools by the server's own name for it. */
  invoke(name: string, args?: object, headers?: Record<string, string>): Promise<HttpAnswer>;
}

export interface TestPartner extends HttpClient {
  id: string;
  key: string;
  tenant(ref?: string): TestTenant;
}

export function httpClient(url: string, key?: string): HttpClient {
  const sender =
    (method: string): Send =>
    async (path, body, headers) => {
      const response = await fetch(url + path, {
        method,
        redirect: 'error',
        headers: {
          ...(key && { authorization: `Bearer ${key}` }),
          ...(body !== undefined && { 'content-type': 'application/json' }),
          ...headers,
        },
        body: body === undefined || typeof body === 'string' ? body : stringifyJson(body),
      });
      const text = await response.text();
      const isJson = text && response.headers.get('content-type')?.startsWith('application/json');
      return {
        status: response.status,
        headers: response.headers,
        text,
        body: isJson ? parseJson(text) : undefined,
      };
    };
  return {
    url,
    get: sender('GET'),
    post: sender('POST'),
    put: sender('PUT'),
    patch: sender('PATCH'),
    delete: sender('DELETE'),
  };
}

/** The body, unless the answer has another status. */
export function ok({ status, text, body }: HttpAnswer, expected = 200): HttpAnswer['body'] {
  if (status !== expected)
    throw new Error(`Expected HTTP ${expected}, and got ${status}: ${text.slice(0, 500)}`);
  return body;
}

export const adminClient = (origin: string): HttpClient => httpClient(`${origin}/api/v1/admin`, adminKey);

/** A new partner whose servers may be on loopback. */
export async function createPartner(origin: string, fields?: object): Promise<TestPartner> {
  const body = { name: `Partner ${randomUUID()}`, allowed_hosts: ['127.0.0.1'], ...fields };
  const { id, api_key: key } = ok(await adminClient(origin).post('/partners/', body), 201) as Record<
    'id' | 'api_key',
    string
  >;
  const partner = httpClient(`${origin}/api/v1/partner`, key);
  function tenant(ref = 'shop-1'): TestTenant {
    const http = httpClient(`${partner.url}/tenants/${encodeURIComponent(ref)}`, key);
    return {
      ...http,
      register: ({ url }, more) =>
        http.post('/tools/', {
          label: 'Storefront',
          url,
          auth_token: 'token-north',
          enable_tools: true,
          ...more,
        }),
      invoke: (name, args = {}, headers) =>
        http.post('/invocations/', { tool: `storefront__${name}`, arguments: args }, headers),
    };
  }
  return { ...partner, id, key, tenant };
}

/** The JSON of each server-sent event, without the closing `[DONE]`. */
export function sseData(text: string): HttpAnswer['body'][] {
  return [...text.matchAll(/^data: (?!\[DONE\])(.*)$/gm)].map(([, json]) => parseJson(json!));
}
