export type PrincipalKind = 'admin' | 'partner' | 'agent' | 'user';

/** Whom a request's key stands for. */
export interface Principal {
  kind: PrincipalKind | 'anyone';
  /** Whom the audit trail names: a key's id, or `admin`. */
  actor: string;
  /** Empty for the operator. */
  partnerId: string;
  /** The one tenant that an agent's key or a user token reaches. */
  tenantRef?: string | undefined;
  userId?: string | undefined;
  /** For a user token: the same for all of one user's tokens, and for nobody else's. */
  endUser?: string | undefined;
  allowedOrigins: ReadonlySet<string>;
  /** In milliseconds since the epoch. */
  expiresAt?: number | undefined;
}

export const admin: Principal = { kind: 'admin', actor: 'admin', partnerId: '', allowedOrigins: new Set() };
export const anyone: Principal = { kind: 'anyone', actor: '', partnerId: '', allowedOrigins: new Set() };

export const keyNames: Record<PrincipalKind, string> = {
  admin: 'the admin key',
  partner: 'a partner key',
  agent: "a tenant's MCP key",
  user: 'a user token',
};
