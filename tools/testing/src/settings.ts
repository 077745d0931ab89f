import { randomBytes } from 'node:crypto';

export const adminKey = randomBytes(16).toString('hex');
export const internalToken = randomBytes(16).toString('hex');
export const callerToken = randomBytes(16).toString('hex');

/** What every platform under test has in common. */
export const testSettings = {
  TOOLYARD_ADMIN_KEY: adminKey,
  TOOLYARD_INTERNAL_TOKEN: internalToken,
  TOOLYARD_CALLER_TOKENS: callerToken,
  TOOLYARD_ENCRYPTION_KEYS: randomBytes(32).toString('base64'),
  TOOLYARD_PRIVATE_NETWORKS: '127.0.0.0/8',
};
