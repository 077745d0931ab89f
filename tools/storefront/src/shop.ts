// One merchant's stock and orders. In your own server this is your database.

export interface Product {
  sku: string;
  name: string;
  price: number;
  in_stock: number;
}

export interface Order {
  order_id: string;
  customer_id: string | null;
  sku: string;
  quantity: number;
  total: number;
  status: 'placed' | 'shipped' | 'refunded';
}

/** A refusal that the assistant can explain to the shopper. Nothing has changed when one is thrown. */
export class ShopError extends Error {}

export class Shop {
  readonly name: string;
  readonly #products: Product[];
  readonly #orders: Order[];
  /** Each cart's order, by the id of the invocation that placed it. */
  readonly #receipts = new Map<string, Order>();

  constructor(name: string, products: Product[], orders: Order[]) {
    this.name = name;
    this.#products = products;
    this.#orders = orders;
  }

  search(query: string): Product[] {
    const stems =
      query
        .toLowerCase()
        .match(/[\p{L}\p{N}]{3,}/gu)
        ?.map((word) => word.replace(/s$/, '')) ?? [];
    return this.#products.filter(({ name }) => stems.some((stem) => name.toLowerCase().includes(stem)));
  }

  product(sku: string): Product {
    const product = this.#products.find((each) => each.sku === sku.toUpperCase());
    if (!product) throw new ShopError(`${this.name} has no product with the SKU ${sku}.`);
    return product;
  }

  /** A shopper finds only their own orders. A call for no shopper comes from the merchant's side, and finds any. */
  order(orderId: string, customerId: string | undefined): Order {
    const order = this.#orders.find((each) => each.order_id === orderId);
    if (!order || (customerId !== undefined && order.customer_id !== customerId)) {
      throw new ShopError(`${this.name} has no order ${orderId} for this customer.`);
    }
    return order;
  }

  /**
   * The same invocation id gets the same order back, so a retry never charges twice. With a database, insert
   * the receipt under a unique index in the same transaction as the order.
   */
  placeCart(cart: { sku: string; quantity: number; customerId?: string; invocationId?: string }): Order {
    const { sku, quantity, customerId, invocationId } = cart;
    const placed = invocationId && this.#receipts.get(invocationId);
    if (placed) return placed;

    const product = this.product(sku);
    if (product.in_stock < quantity)
      throw new ShopError(`Only ${product.in_stock} of ${product.name} are in stock.`);
    product.in_stock -= quantity;
    const order: Order = {
      order_id: String(1001 + this.#orders.length),
      customer_id: customerId ?? null,
      sku: product.sku,
      quantity,
      total: product.price * quantity,
      status: 'placed',
    };
    this.#orders.push(order);
    if (invocationId) this.#receipts.set(invocationId, order);
    return order;
  }

  refund(orderId: string, customerId: string | undefined): Order {
    const order = this.order(orderId, customerId);
    if (order.status === 'refunded') throw new ShopError(`Order ${orderId} has already been refunded.`);
    order.status = 'refunded';
    return order;
  }
}
