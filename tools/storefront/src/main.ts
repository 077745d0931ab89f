import { randomUUID } from 'node:crypto';
import { openSampleShops, startStorefront } from './index.ts';

const shops = Object.fromEntries(Object.values(openSampleShops()).map((shop) => [randomUUID(), shop]));
const { url } = await startStorefront(shops, Number(process.env.PORT ?? 3001));

console.log(`The sample storefront is at ${url}`);
for (const [token, { name }] of Object.entries(shops)) console.log(`  ${name}'s token: ${token}`);
