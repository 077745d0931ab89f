import { unwrap } from '@toolyard/partner-client';
import { connectAsAdmin, type GatewayOptions } from './gateway.ts';
import { counted } from './terminal.ts';

export async function rewrapSecrets(options: GatewayOptions): Promise<void> {
  const admin = await connectAsAdmin(options);
  let total = 0;
  for (;;) {
    const { rewrapped, remaining } = await unwrap(admin.POST('/api/v1/admin/secrets/rewrap/'));
    total += rewrapped;
    if (remaining === 0) break;
    if (rewrapped === 0) {
      throw new Error(
        `${counted(remaining, 'secret')} could not be rewrapped. Keep the older keys, and run this again.`,
      );
    }
  }
  console.log(`Rewrapped ${counted(total, 'secret')}. None is left under an older key.`);
}
