import type { Egress } from '@toolyard/egress';
import { Cutoff } from './cutoff.ts';
import { asFault, toServiceError } from './fault.ts';
import { handshake } from './handshake.ts';
import type { ListLimits } from './settings.ts';
import { Wire, type Endpoint } from './wire.ts';

/**
 * Opens a session under the endpoint's token, and asks for the tool list in it under `otherToken`. True is
 * a fault of the server's: its sessions do not belong to one merchant. Undefined means that it keeps no
 * sessions. Throws as `listTools` does.
 */
export async function sessionWorksUnder(
  egress: Egress,
  endpoint: Endpoint,
  otherToken: string,
  limits: ListLimits,
): Promise<boolean | undefined> {
  const own = new Wire(egress, endpoint);
  const budget = {
    cutoff: new Cutoff(limits.TOOLYARD_LIST_TIMEOUT_MS),
    maxBytes: limits.TOOLYARD_MAX_LIST_BYTES,
  };
  try {
    const session = await handshake(own, endpoint, budget);
    const { link } = session;
    if (link.sessionId === undefined) return undefined;
    try {
      link.switchTo(new Wire(egress, { ...endpoint, token: otherToken }));
      await session.listPage(undefined);
      return true;
    } catch (error) {
      const fault = asFault(error);
      if (fault.kind !== 'rejected' || fault.facts.status === 429) throw fault;
      return false;
    } finally {
      link.switchTo(own);
      await link.close();
    }
  } catch (error) {
    throw toServiceError(asFault(error));
  } finally {
    budget.cutoff.release();
  }
}
