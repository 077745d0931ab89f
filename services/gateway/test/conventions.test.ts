import { once } from 'node:events';
import { connect } from 'node:net';
import { ApiError, createPartnerClient, unwrap } from '@toolyard/partner-client';
import { adminClient, createPartner, httpClient, ok } from '@toolyard/testing/http';
import { adminKey } from '@toolyard/testing/settings';
import { until } from '@toolyard/testing/until';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { refusal, startWorld } from './world.ts';

const { platform, model, openShop } = await startWorld({ TOOLYARD_LOG_LEVEL: 'debug' });
const anonymous = httpClient(platform.url);
const bigId = 9_007_199_254_740_993n;

/** What the gateway first says to these bytes, on a connection that stays open. */
async function firstAnswerTo(request: string) {
  const socket = connect(Number(new URL(platform.url).port), '127.0.0.1');
  socket.write(request);
  const [bytes] = await once(socket, 'data');
  socket.destroy();
  return String(bytes);
}

describe('paths', () => {
  it('work with and without the trailing slash', async () => {
    const partner = await createPartner(platform.url);
    expect(ok(await partner.get('/me')).id).toBe(partner.id);
    expect(ok(await partner.get('/me/')).id).toBe(partner.id);
    expect(ok(await anonymous.get('/healthz/'))).toEqual({ status: 'ok' });
  });

  it('take any text as a ref', async () => {
    const partner = await createPartner(platform.url);
    const awkward = [
      'a/b/',
      '../x',
      '...',
      '100%',
      '%2F',
      '%25é',
      'a?b#c;d',
      '00123',
      ' a b+c ',
      '店'.repeat(200),
      '🛒'.repeat(200),
    ];
    const refs = fc.string({ unit: 'grapheme', minLength: 3, maxLength: 20 });
    await fc.assert(
      fc.asyncProperty(refs, async (ref) => {
        expect((await partner.tenant(ref).put('/')).body.ref).toBe(ref);
        expect(ok(await partner.tenant(ref).get('')).ref).toBe(ref);
      }),
      { seed: 1, numRuns: 30, examples: awkward.map((ref) => [ref]) },
    );
    const tooLong = await partner.tenant('x'.repeat(201)).put('/');
    expect([tooLong.status, tooLong.body.detail]).toEqual([422, expect.stringContaining('200')]);
  });

  it('that lead nowhere say why', async () => {
    const partner = await createPartner(platform.url);
    expect(refusal(await partner.get('/nothing/'))).toEqual([404, 'not_found']);
    expect(refusal(await partner.post('/tenants//keys/'))).toEqual([404, 'not_found']);
    expect(refusal(await partner.get('/tenants/100%/'))).toEqual([400, 'malformed_url']);
    const wrongMethod = await partner.delete('/webhooks/');
    expect([...refusal(wrongMethod), wrongMethod.headers.get('allow')]).toEqual([
      405,
      'method_not_allowed',
      'GET, POST',
    ]);
  });
});

describe('a request id', () => {
  it('is on every answer', async () => {
    for (const path of ['/healthz', '/openapi.json', '/docs', '/nothing', '/metrics', '/%']) {
      expect((await anonymous.get(path)).headers.get('x-request-id'), path).toMatch(/^[\da-f-]{36}$/);
    }
    expect(await firstAnswerTo('not http\r\n\r\n')).toMatch(
      /^HTTP\/1.1 400 .*x-request-id: .*"bad_request"/s,
    );
  });

  it("is the caller's own, if that is plain", async () => {
    const idFor = async (id: string) =>
      (await anonymous.get('/healthz', undefined, { 'x-request-id': id })).headers.get('x-request-id');
    expect(await idFor('order-42')).toBe('order-42');
    expect(await idFor('"<script>"')).toMatch(/^[\da-f-]{36}$/);
  });
});

describe('a body', () => {
  it('is not read before the key is accepted', async () => {
    const head = (path: string) =>
      `POST ${path} HTTP/1.1\r\nhost: test\r\nauthorization: Bearer wrong\r\ncontent-length: 1000\r\n\r\n`;
    expect(await firstAnswerTo(head('/api/v1/partner/imports/'))).toMatch(/^HTTP\/1.1 401 /);
    expect(await firstAnswerTo(head('/nothing'))).toMatch(/^HTTP\/1.1 404 /);
  });

  it('that is malformed is refused without being quoted', async () => {
    const tenant = (await createPartner(platform.url)).tenant();
    const answer = await tenant.post('/tools/', '{"auth_token": hush-hush}');
    expect(refusal(answer)).toEqual([400, 'malformed_json']);
    expect(answer.text).not.toContain('hush');
  });

  it('has each fault named', async () => {
    const tenant = (await createPartner(platform.url)).tenant();
    expect(
      ok(await tenant.post('/tools/', { label: 7, auth_token: 't', enable_tool: true }), 422).errors,
    ).toEqual([
      { path: '/url', message: 'url is required' },
      { path: '/enable_tool', message: 'enable_tool is not allowed' },
      { path: '/label', message: 'label must be string' },
    ]);
    expect(ok(await tenant.put('/', { name: 7 }), 422).errors).toEqual([
      { path: '/name', message: 'name must be string' },
    ]);
    expect(ok(await tenant.post('/tokens/', { user_id: 'ana', ttl_s: 2 ** 32 + 60 }), 422).detail).toContain(
      'ttl_s',
    );
  });

  it('of any JSON is never a failure of the platform', async () => {
    const { tenant } = await openShop();
    const field = fc.constantFrom(
      'tool',
      'arguments',
      'user_id',
      'name',
      'builtins',
      'messages',
      'method',
      '__proto__',
    );
    const paths = fc.constantFrom(
      '/invocations/',
      '/sessions/',
      '/keys/',
      '/mcp',
      '/openai/chat/completions',
    );
    await fc.assert(
      fc.asyncProperty(
        paths,
        fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.jsonValue())),
        async (path, body) => {
          expect((await tenant.post(path, JSON.stringify(body))).status).toBeLessThan(500);
        },
      ),
      { seed: 1, numRuns: 100 },
    );
    const deep = `{"tool":"storefront__get_order","arguments":{"a":${'['.repeat(200_000)}${']'.repeat(200_000)}}}`;
    expect(ok(await tenant.post('/invocations/', deep), 422).detail).toContain('nested too deeply');
  });

  it('may be left out, lack its type, start with a byte-order mark, or hold null for an optional field', async () => {
    const { tenant } = await openShop();
    ok(await tenant.post('/keys/'), 201);
    ok(await tenant.post('/keys/', ''), 201);
    ok(await tenant.post('/keys/', { user_id: null }), 201);
    const asCurlSends = { 'content-type': 'application/x-www-form-urlencoded' };
    expect(ok(await tenant.post('/keys/', '\uFEFF{"user_id":"ana"}', asCurlSends), 201).user_id).toBe('ana');
  });

  it.each(['[1]', '"text"', '{"amount":1e999}'])('with the arguments %s reaches no server', async (given) => {
    const { tenant, server } = await openShop();
    const answer = await tenant.post(
      '/invocations/',
      `{"tool":"storefront__get_order","arguments":${given}}`,
    );
    expect([...refusal(answer), server.calls]).toEqual([422, 'invalid_tool_arguments', []]);
  });

  it('may be a tenant or a partner as it was read, with a change', async () => {
    const { partner, tenant } = await openShop();
    const renamed = { ...ok(await tenant.get('/')), name: 'Alder' };
    expect(ok(await tenant.put('/', renamed))).toEqual(renamed);
    const changed = { ...ok(await partner.get('/me/')), retention_days: 7 };
    expect(ok(await adminClient(platform.url).patch(`/partners/${partner.id}/`, changed))).toEqual(changed);
  });

  it('has a fault named by a JSON Pointer, whichever service finds it', async () => {
    const { tenant } = await openShop();
    for (const path of ['/tokens/', '/sessions/', '/invocations/']) {
      const body = {
        user_id: 'x'.repeat(1000),
        tool: path === '/invocations/' ? 'storefront__get_order' : undefined,
      };
      expect(ok(await tenant.post(path, body), 422).errors, path).toMatchObject([{ path: '/user_id' }]);
    }
  });

  it('past the limit is refused with the limit, whether or not its length is stated', async () => {
    const partner = await createPartner(platform.url);
    const text = JSON.stringify({ name: 'x'.repeat(4_000_000) });
    const stated = await partner.tenant().put('/', text);
    expect([...refusal(stated), stated.body.detail]).toEqual([
      413,
      'too_large',
      expect.stringContaining('1048576 bytes'),
    ]);
    const headers = { authorization: `Bearer ${partner.key}` };
    const chunked = await fetch(partner.tenant().url, {
      method: 'PUT',
      headers,
      body: new Blob([text]).stream(),
      duplex: 'half',
    });
    expect([chunked.status, await chunked.json()]).toEqual([413, stated.body]);
  });
});

describe('an Idempotency-Key', () => {
  const keyed = { 'idempotency-key': 'cart-1' };

  it('makes a repeated invocation the first one, and refuses another', async () => {
    const { tenant, server } = await openShop();
    const first = ok(await tenant.invoke('place_cart', {}, keyed));
    expect([ok(await tenant.invoke('place_cart', {}, keyed)), server.calls.length]).toEqual([first, 1]);
    expect(refusal(await tenant.invoke('get_order', {}, keyed))).toEqual([422, 'idempotency_key_reused']);
  });

  it('does the same for a turn, in a session or with no state', async () => {
    const { tenant } = await openShop();
    model.script = () => 'Hello.';
    const bodies = {
      [`/sessions/${ok(await tenant.post('/sessions/', { user_id: 'ana' }), 201).id}/turns/`]: (
        message: string,
      ) => ({ message }),
      '/openai/chat/completions': (content: string) => ({ messages: [{ role: 'user', content }] }),
    };
    for (const [path, bodyOf] of Object.entries(bodies)) {
      const say = (text: string) => tenant.post(path, bodyOf(text), keyed);
      expect(ok(await say('Hi')).id).toBe(ok(await say('Hi')).id);
      expect(refusal(await say('Bye'))).toEqual([422, 'idempotency_key_reused']);
    }
  });
});

describe('a query', () => {
  it('pages a list, and ignores what is empty', async () => {
    const partner = await createPartner(platform.url);
    for (const ref of ['a', 'b', 'c']) ok(await partner.tenant(ref).put('/'), 201);
    const first = ok(await partner.get('/tenants/?limit=2&cursor=&q='));
    const second = ok(await partner.get(`/tenants/?limit=2&cursor=${first.next_cursor}`));
    expect([first.data.length, second.data.length, second.next_cursor]).toEqual([2, 1, null]);
  });

  it('may ask for more rows than a page holds', async () => {
    const { partner, tenant } = await openShop();
    ok(await tenant.invoke('get_order'));
    for (const list of ['tenants', 'invocations', 'tool-servers', 'keys'])
      expect(ok(await partner.get(`/${list}/?limit=1000`)).data, list).toHaveLength(1);
  });

  it.each([
    'events/?type=invocation.lost',
    'invocations/?limit=0',
    'invocations/?limit=many',
    'invocations/?status=lost',
    'usage/?from=2027-02-30',
    'stats/?to=soon',
  ])('such as %s is refused by name', async (path) => {
    const partner = await createPartner(platform.url);
    expect(ok(await partner.get(`/${path}`), 422).errors[0].path).toBe(`/${/\?(\w+)/.exec(path)![1]}`);
  });

  it('takes a bare date for the whole day', async () => {
    const { partner, tenant } = await openShop();
    const day = ok(await tenant.invoke('place_cart')).created_at.slice(0, 10);
    const [hour] = await until(async () => {
      const { data } = ok(await partner.get(`/stats/?from=${day}&to=${day}`));
      return data.length > 0 && data;
    });
    expect(hour.calls).toBe(1);
  });
});

describe('an import', () => {
  it('may be larger than other bodies, and is JSON Lines or CSV', async () => {
    const { partner, server } = await openShop();
    const line = JSON.stringify({ ref: 'a', label: 'Shop', url: server.url, auth_token: 'token-north' });
    const files = {
      'application/x-ndjson': `${' '.repeat(1_100_000)}\n${line}\n`,
      'text/csv; charset=utf-8': `ref,label,url,auth_token\nb,Shop,${server.url},token-south\n`,
    };
    for (const [type, file] of Object.entries(files)) {
      const { id } = ok(await partner.post('/imports/', file, { 'content-type': type }), 202);
      await until(async () => ok(await partner.get(`/imports/${id}/`)).succeeded === 1);
    }
    expect(refusal(await partner.post('/imports/', line))).toEqual([415, 'unsupported_media_type']);
  });
});

describe('the typed client', () => {
  it('keeps the digits of a 64-bit id, both ways', async () => {
    const { partner, server } = await openShop({
      onCall: (call) => ({ content: [], structuredContent: call.arguments }),
    });
    const api = createPartnerClient({ url: platform.url, key: partner.key });
    const invocation = await unwrap(
      api.POST('/api/v1/partner/tenants/{ref}/invocations/', {
        params: { path: { ref: 'shop-1' } },
        body: { tool: 'storefront__get_order', arguments: { id: bigId } },
      }),
    );
    expect(server.calls[0]!.body).toContain(`"id":${bigId}`);
    expect([invocation.arguments, invocation.result?.structured_content]).toEqual([
      { id: bigId },
      { id: bigId },
    ]);
  });

  it('throws a refusal with its status, code and detail', async () => {
    const api = createPartnerClient({ url: platform.url, key: 'wrong' });
    const error = await unwrap(api.GET('/api/v1/partner/me/')).catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(ApiError);
    expect(error).toMatchObject({
      status: 401,
      code: 'invalid_key',
      detail: 'The key is unknown, revoked or expired.',
    });
  });
});

describe('the documentation', () => {
  it('loads everything from the gateway itself', async () => {
    const page = await anonymous.get('/docs');
    expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
    const assets = [...page.text.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path!);
    expect(assets.length).toBeGreaterThan(3);
    for (const path of assets) expect((await anonymous.get(path)).status, path).toBe(200);
    expect(ok(await anonymous.get('/docs/json'))).toEqual(ok(await anonymous.get('/openapi.json')));
  });
});

describe('what the operator sees', () => {
  it('names routes by their pattern, and holds no key, token or ref', async () => {
    const { partner, server } = await openShop();
    const tenant = partner.tenant('private-ref');
    ok(await tenant.register(server), 201);
    ok(await tenant.invoke('get_order'));
    await httpClient(tenant.url, 'mistyped-key').get('/tools/');
    await adminClient(platform.url).get('/partners/');

    const metrics = (await httpClient(platform.url, adminKey).get('/metrics')).text;
    expect(metrics).toMatch(
      /toolyard_http_request_duration_seconds_count\{.*route="\/api\/v1\/partner\/tenants\/\{ref\}\/tools\/",status="401"/,
    );
    const log = platform.log.filter((line) => line.includes('"service":"gateway"')).join('');
    expect(log).toContain('/tenants/{ref}/invocations/');
    for (const secret of [partner.key, adminKey, 'token-north', 'mistyped-key', 'private-ref']) {
      expect(metrics + log).not.toContain(secret);
    }
  });
});
