import { unwrap } from '@toolyard/partner-client';
import { connectAsAdmin, type GatewayOptions } from './gateway.ts';
import { printable } from './terminal.ts';

/** The key alone goes to standard output, so that a script can capture it. */
export async function createPartner(
  name: string,
  options: GatewayOptions & { host: string[]; origin?: string[] },
): Promise<void> {
  const admin = await connectAsAdmin(options);
  const partner = await unwrap(
    admin.POST('/api/v1/admin/partners/', {
      body: { name, allowed_hosts: options.host, allowed_origins: options.origin },
    }),
  );
  console.error(
    printable(`Created ${partner.name} (${partner.id}) for ${partner.allowed_hosts.join(', ')}.`),
  );
  console.error('Its key is shown this once:');
  console.log(partner.api_key);
}
