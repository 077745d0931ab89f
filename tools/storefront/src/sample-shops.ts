import { type Order, type Product, Shop } from './shop.ts';

/** The shopper who placed order 1001 in each shop. */
export const sampleShopper = 'shopper-1';

function openShop(name: string, bestSeller: Product, ...others: Product[]): Shop {
  const { sku, price } = bestSeller;
  const order: Order = {
    order_id: '1001',
    customer_id: sampleShopper,
    sku,
    quantity: 1,
    total: price,
    status: 'shipped',
  };
  return new Shop(name, [bestSeller, ...others], [order]);
}

export function openSampleShops(): Record<'alder' | 'birch', Shop> {
  return {
    alder: openShop(
      'Alder Kitchen',
      { sku: 'ALD-KET-1', name: 'Copper kettle', price: 64, in_stock: 12 },
      { sku: 'ALD-PAN-1', name: 'Cast-iron pan', price: 45, in_stock: 7 },
      { sku: 'ALD-KNF-1', name: 'Bread knife', price: 28, in_stock: 0 },
    ),
    birch: openShop(
      'Birch Outdoors',
      { sku: 'BIR-KET-1', name: 'Camping kettle', price: 22, in_stock: 30 },
      { sku: 'BIR-TNT-1', name: 'Two-person tent', price: 210, in_stock: 4 },
      { sku: 'BIR-LMP-1', name: 'Head lamp', price: 35, in_stock: 18 },
    ),
  };
}
