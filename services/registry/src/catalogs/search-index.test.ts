import { expect, it } from 'vitest';
import { SearchIndex } from './search-index.ts';

const descriptions = {
  listShippingRates: 'Shows the prices of the carriers.',
  open_issue: 'Opens an issue on GitHub.',
  rent: 'Rents a car.',
  annuler: 'Annule une commande et rembourse le client.',
  suivre: "Suit l'expédition d'un colis chez le transporteur.",
  stock: '查询商品的库存数量。',
  return: '为订单办理退款。',
};
const index = await SearchIndex.build(
  Object.entries(descriptions).map(([name, description]) => ({ name, description, server_label: 'Shop' })),
);

it.each([
  ['what is the rate to ship this?', 'listShippingRates'],
  ['github', 'open_issue'],
  ['car', 'rent'],
  ['je veux annuler mes commandes', 'annuler'],
  ['remboursement', 'annuler'],
  ['ou est mon expedition', 'suivre'],
  ['这个还有库存吗', 'stock'],
  ['我想退款', 'return'],
])('finds for "%s" first %s', (query, name) => {
  expect(index.search(query)[0].name).toBe(name);
});

it('finds a tool first by its exact name, though others use its words more', async () => {
  const tools = [
    { name: 'get_order_note', description: 'Get an order. Order notes.' },
    { name: 'get_order', description: 'Reads one.' },
  ];
  const found = (await SearchIndex.build(tools.map((tool) => ({ ...tool, server_label: '' })))).search(
    'get_order',
  );
  expect(found.map(({ name }) => name)).toEqual(['get_order', 'get_order_note']);
});

it.each(['', '?!', 'zeppelin'])('finds nothing for "%s"', (query) => {
  expect(index.search(query)).toEqual([]);
});
