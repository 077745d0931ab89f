import { describe, expect, it } from 'vitest';
import { egressSettings, isAddressAllowed } from './addresses.ts';

const networks = (list?: string) => egressSettings.TOOLYARD_PRIVATE_NETWORKS.parse(list);

describe('with no private networks', () => {
  it.each(['8.8.8.8', '172.32.0.1', '100.128.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'])(
    'allows %s, over https only',
    (ip) => {
      expect(isAddressAllowed(ip, 'https:', networks())).toBe(true);
      expect(isAddressAllowed(ip, 'http:', networks())).toBe(false);
    },
  );

  it.each([
    ['this host', ['0.0.0.0', '0.1.2.3', '127.0.0.1', '127.255.0.9', '::', '::1']],
    ['private ranges', ['10.0.0.1', '172.31.255.255', '192.168.1.1', '100.64.0.1', 'fd00::1', 'fec0::1']],
    ['link-local ranges', ['169.254.1.1', 'fe80::1', 'fe80::1%eth0']],
    ['multicast and broadcast', ['224.0.0.1', '255.255.255.255', 'ff02::1']],
    [
      'reserved ranges',
      ['192.0.0.8', '192.0.2.1', '198.18.0.1', '240.0.0.1', '2001:db8::1', '100::1', '4000::1'],
    ],
    ['private IPv4 inside IPv6', ['::ffff:10.0.0.1', '::ffff:7f00:1', '::ffff:0:a00:1', '64:ff9b::a00:1']],
    [
      'tunnels',
      ['2002:a00:1::', '2002:808:808::', '2001:0:1::1', '64:ff9b:1::808:808', '::8.8.8.8', '::a00:1'],
    ],
    ['what is no address', ['', 'example.com', '010.0.0.1', '134744072']],
  ])('refuses %s', (_range, addresses) => {
    expect(addresses.filter((ip) => isAddressAllowed(ip, 'https:', networks()))).toEqual([]);
  });
});

describe('TOOLYARD_PRIVATE_NETWORKS', () => {
  it('opens exactly its ranges, to plain http too', () => {
    const open = networks('10.1.0.0/16, fd00:1::/32');
    const addresses = ['10.1.2.3', '::ffff:10.1.2.3', 'fd00:1::9', '10.2.0.1', 'fd00:2::9', '127.0.0.1'];
    for (const protocol of ['http:', 'https:']) {
      expect(addresses.filter((ip) => isAddressAllowed(ip, protocol, open))).toEqual(addresses.slice(0, 3));
    }
  });

  it.each(['10.0.0.0', '10/8', '10.0.0.0/33', 'intranet/8', '10.0.0.0/8;fd00::/8'])('refuses %s', (list) => {
    expect(() => networks(list)).toThrow(/comma-separated CIDRs/);
  });
});
