import { ServiceError } from '@toolyard/service-error';
import { keyNames, type Principal, type PrincipalKind } from './principal.ts';

/** Refuses a key of the wrong kind, or one that belongs to another tenant than the path's. */
export function authorize(principal: Principal, access: PrincipalKind[], ref: string | undefined): void {
  if (!access.includes(principal.kind as PrincipalKind)) {
    const needed = access.map((kind) => keyNames[kind]).join(' or ');
    throw new ServiceError(403, 'forbidden', `This call needs ${needed}.`);
  }
  const isBoundToTenant = principal.kind === 'agent' || principal.kind === 'user';
  if (isBoundToTenant && (ref === undefined || ref !== principal.tenantRef)) {
    throw new ServiceError(404, 'tenant_not_found', 'This key reaches no tenant with that ref.');
  }
}
