import { expect, it } from 'vitest';
import { Places } from './places.ts';

function fill(places: Places, partner_id: string, tenant_id: string) {
  const taken: (() => void)[] = [];
  while (places.roomFor({ partner_id, tenant_id }) > 0) taken.push(places.take({ partner_id, tenant_id }));
  return taken;
}

it("leaves places for a tenant's neighbours, and for other partners", () => {
  const places = new Places(512);
  const first = fill(places, 'shops', 'north');
  expect([first.length, fill(places, 'shops', 'south').length]).toEqual([392, 49]);
  for (let tenant = 0; tenant < 100; tenant++) fill(places, 'shops', `shop-${tenant}`);
  expect(places.vacancies()).toMatchObject({ room: 49, fullPartners: ['shops'] });
  for (const leave of first) leave();
  expect(places.vacancies()).toMatchObject({ fullPartners: [], fullTenants: [] });
});

it('says that the process is overloaded only when no place is free', () => {
  const places = new Places(2);
  const ask = (id: string) => () => places.assertRoom({ partner_id: id, tenant_id: `${id}-1` });
  fill(places, 'a', 'a-1');
  expect(ask('a')).toThrow(expect.objectContaining({ status: 429, code: 'rate_limited' }));
  fill(places, 'b', 'b-1');
  expect(ask('c')).toThrow(expect.objectContaining({ status: 503, code: 'overloaded' }));
});
