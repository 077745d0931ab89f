import type { Fault } from './fault.ts';
import type { Link } from './link.ts';
import { isRefusal } from './outcome.ts';

export type Diagnosis =
  /** The server has forgotten the session, and so ran nothing. */
  | 'session_ended'
  /** The server no longer speaks this revision, and so ran nothing. */
  | 'revision_refused'
  /** The link may be broken, but nothing proves that the call did not run. */
  | 'suspect'
  | 'healthy';

const sessionWording = /session|not initiali[sz]ed|before initiali[sz]ation/i;
const invalidRequest = -32600;
const unsupportedVersion = -32022;
// Catches a session that dies without saying so: a silent stream, or a bare 500 for a forgotten id.
const maxFaultsInARow = 3;

/** What a failed call says about the link that carried it. */
export function diagnose(fault: Fault, link: Link): Diagnosis {
  const { status = 0, rpcCode, said = '', sent } = fault.facts;
  if (!sent || status === 429 || fault.kind === 'cancelled') return 'healthy';
  const inSession = link.sessionId !== undefined;
  const blamesSession = !link.modern && sessionWording.test(said);
  // The specification says 404, but SDKs also use 400 and 401.
  if (inSession && (status === 404 || (fault.unauthorized && blamesSession))) return 'session_ended';
  if (fault.unauthorized) return 'healthy';
  if (isRefusal(fault)) {
    if (status === 400 && blamesSession) return 'session_ended';
    const wrongRevision = rpcCode === unsupportedVersion || (link.modern && rpcCode === invalidRequest);
    return wrongRevision ? 'revision_refused' : 'healthy';
  }
  if (blamesSession || (status >= 400 && status < 500)) return 'suspect';
  if (!inSession) return 'healthy';
  const foreignError = fault.kind === 'unanswered' && /error/i.test(said);
  return foreignError || link.faultsInARow >= maxFaultsInARow ? 'suspect' : 'healthy';
}
