import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checkUrl, isAllowedHostEntry, isHostAllowed } from './allowed-hosts.ts';

it.each([
  ['shop.example', 'https://SHOP.example:8443/mcp', true],
  ['Shop.Example', 'https://shop.example./mcp', true],
  ['shop.example:443', 'https://shop.example/', true],
  ['shop.example:80', 'http://shop.example/', true],
  ['*.shop.example', 'https://a.b.shop.example/', true],
  ['bücher.example', 'https://xn--bcher-kva.example/', true],
  ['[2001:DB8:0::1]:8443', 'https://[2001:db8::1]:8443/', true],
  ['shop.example:8443', 'https://shop.example/', false],
  ['shop.example', 'https://api.shop.example/', false],
  ['*.shop.example', 'https://shop.example/', false],
  ['*.shop.example', 'https://myshop.example/', false],
  ['shop.example', 'https://shop.example.other.example/', false],
  ['shop.example', 'https://shop.example@other.example/', false],
  ['shop.example', 'https://other.example\\@shop.example/', false],
  ['shop.example', 'https://other.example/#shop.example', false],
])('the entry %s, given %s, answers %s', (entry, url, allowed) => {
  expect(isAllowedHostEntry(entry)).toBe(true);
  expect(isHostAllowed(new URL(url), [entry])).toBe(allowed);
});

it.each([
  '',
  '*',
  '*.',
  'a.*.example',
  '*shop.example',
  'https://a.example',
  'a.example/mcp',
  'a b',
  'a:0',
  'a:70000',
  '*.10.0.0.1',
  'a..b',
])('refuses the entry "%s"', (entry) => expect(isAllowedHostEntry(entry)).toBe(false));

it('never lets an entry match a host that it does not spell', () => {
  const url = new URL('https://unlisted.example/');
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (entry) => !isHostAllowed(url, [entry])),
    { seed: 1 },
  );
});

it.each([
  ['shop.example/mcp', 422, 'invalid_url'],
  ['ftp://shop.example/', 422, 'invalid_url'],
  ['https://user:secret@shop.example/', 422, 'invalid_url'],
  ['https://other.example/', 400, 'host_not_allowed'],
])('refuses the URL %s', (url, status, code) => {
  expect(() => checkUrl(url, ['shop.example'], 'webhook')).toThrow(expect.objectContaining({ status, code }));
});
