export { openSampleShops, sampleShopper } from './sample-shops.ts';
export { startStorefront, type Storefront } from './server.ts';
