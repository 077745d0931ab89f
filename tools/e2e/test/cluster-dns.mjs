// Preloaded into each service in place of a cluster's DNS. It knows the names in TEST_HOSTS and no others.
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import { isIP } from 'node:net';
import { promisify } from 'node:util';

const hosts = JSON.parse(process.env.TEST_HOSTS);
const lookUpAddress = dns.lookup;

dns.lookup = (name, ...rest) => {
  const address = isIP(name) ? name : hosts[name];
  if (address) return lookUpAddress(address, ...rest);
  process.nextTick(rest.at(-1), Object.assign(new Error(`No host is called ${name}`), { code: 'ENOTFOUND' }));
};
dns.promises.lookup = promisify(dns.lookup);
syncBuiltinESMExports();
