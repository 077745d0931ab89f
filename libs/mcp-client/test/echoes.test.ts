import { stringifyJson } from '@toolyard/json';
import { readTool, textResult, type Responder } from '@toolyard/testing/tool-server';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Redactor } from '../src/redactor.ts';
import { on, scripted } from './client.ts';

const token = 'sk/SECRETSECRET+"x=';
const tokens = { [token]: 'north' };
const escaped = token.replace(/./g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);

it.each<[string, (respond: Responder, id: unknown) => void]>([
  ['text', (respond) => respond.result(textResult(`Bearer ${token}`))],
  ['keys and values', (respond) => respond.result({ structuredContent: { [token]: [{ token }] } })],
  [
    'JSON inside text',
    (respond) => respond.result(textResult(JSON.stringify({ token }).replace('/', '\\/'))),
  ],
  ['escapes', (respond, id) => respond.http(200, `{"id":${String(id)},"result":{"content":"${escaped}"}}`)],
  ['a link', (respond) => respond.result(textResult(`/pay?key=${encodeURIComponent(token)}`))],
  ['a JSON-RPC error', (respond) => respond.error(-32603, `Bad token ${token}`)],
  ['an error page, where it is cut', (respond) => respond.http(500, `${'x'.repeat(290)}${token}`)],
  ['escapes in an error', (respond) => respond.http(401, `{"token":"${escaped}"}`)],
  ['a redirect', (respond) => respond.http(302, '', { location: `/login?key=${token}` })],
  ['a content type', (respond) => respond.http(500, '', { 'content-type': token })],
  ['a stray event', (respond) => respond.stream().end(`data: ${token}\n\n`)],
])('removes a token that comes back in %s', async (_place, answer) => {
  const { call } = await scripted({ tokens, onCall: ({ id }, respond) => answer(respond, id) }, { token });
  const outcome = stringifyJson(await call());
  expect(outcome).toContain('[redacted]');
  expect(outcome).not.toContain('SECRET');
});

it('removes it from a tool list, and from the error of a failed one', async () => {
  const tools = [readTool('a', { key: { default: token } }, { description: `Uses ${token}.` })];
  const { server, list } = await scripted({ tokens, tools }, { token });
  expect((await list()).tools).toEqual([
    readTool('a', { key: { default: '[redacted]' } }, { description: 'Uses [redacted].' }),
  ]);
  server.intercept = on('initialize', (_request, respond) => respond.result({ protocolVersion: token }));
  await expect(list()).rejects.toThrow('version "[redacted]"');
});

it.each(['t', 'text', 'type', '1', '"', 'result'])(
  'keeps a result whole under the token %s',
  async (token) => {
    const reply = { ...textResult(`Bearer ${token} contexts`), structuredContent: { count: 1, text: true } };
    const { call } = await scripted({ tokens: { [token]: 'north' }, onCall: () => reply }, { token });
    expect(await call()).toMatchObject({
      result: { ...textResult('Bearer [redacted] contexts'), structured_content: reply.structuredContent },
    });
  },
);

it.each([
  'sk/SECRET&#43;x~(1)=',
  'sk/SECRET&#x2B;x~(1)=',
  'sk/SECRET+x~(1)&#x3D;',
  'sk&#x2F;SECRET+x~(1)&#x3D;',
  'sk%2FSECRET%2Bx~%281%29%3D',
  'sk%2FSECRET%2Bx%7E%281%29%3D',
  'sk%252FSECRET%252Bx~(1)%253D',
  String.raw`sk/SECRET+x~(1)\\u003d`,
])('removes a token that is spelled %s', (spelling) => {
  expect(new Redactor('sk/SECRET+x~(1)=').text(`Bearer ${spelling}.`)).toBe('Bearer [redacted].');
});

it('removes a token of digits that comes back as a number', () => {
  expect(new Redactor('12345678').json([12345678, 1234])).toEqual(['[redacted]', 1234]);
});

it('leaves no token in text, or in the base64 of text', () => {
  const anyToken = fc.stringMatching(/^[!-~]{12,40}$/);
  fc.assert(
    fc.property(anyToken, fc.string(), fc.string(), (token, before, after) => {
      const redactor = new Redactor(token);
      const text = before + token + after;
      expect(redactor.text(text)).not.toContain(token);
      for (const encoding of ['base64', 'base64url'] as const) {
        expect(redactor.text(Buffer.from(text).toString(encoding))).toContain('[redacted]');
      }
    }),
    { seed: 1 },
  );
});

it('changes nothing in a value that holds no token', () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      expect(stringifyJson(new Redactor(token).json(JSON.parse(text)))).toBe(text);
    }),
    { seed: 1 },
  );
});
