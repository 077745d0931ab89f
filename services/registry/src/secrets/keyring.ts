import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';

/** Each table that holds a sealed secret, with the column that holds it. */
export const secretColumns = {
  tool_servers: 'auth_token',
  webhooks: 'secret',
  job_lines: 'auth_token',
} as const;
export type SecretTable = keyof typeof secretColumns;

export const keyIdLength = 12;
const nonceBytes = 12;
const authTagLength = 16;

/** AES-256-GCM. A sealed secret begins with its key's id, and opens only in the row that it was sealed for. */
export class Keyring {
  readonly newestId: string;
  readonly #keys: Map<string, Buffer>;

  constructor(newestFirst: Buffer[]) {
    const idOf = (key: Buffer) =>
      createHmac('sha256', key).update('key id').digest('hex').slice(0, keyIdLength);
    this.#keys = new Map(newestFirst.map((key) => [idOf(key), key]));
    this.newestId = idOf(newestFirst[0]!);
  }

  has(keyId: string): boolean {
    return this.#keys.has(keyId);
  }

  seal(table: SecretTable, rowId: string, secret: string): string {
    const nonce = randomBytes(nonceBytes);
    const cipher = createCipheriv('aes-256-gcm', this.#keys.get(this.newestId)!, nonce);
    cipher.setAAD(Buffer.from(`${table}/${rowId}`));
    const sealed = Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]);
    return this.newestId + sealed.toString('base64');
  }

  open(table: SecretTable, rowId: string, sealed: string): string {
    const keyId = sealed.slice(0, keyIdLength);
    const key = this.#keys.get(keyId);
    if (!key) throw new Error(`TOOLYARD_ENCRYPTION_KEYS lacks key ${keyId}, which sealed a row of ${table}`);
    const bytes = Buffer.from(sealed.slice(keyIdLength), 'base64');
    const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, nonceBytes), { authTagLength });
    decipher.setAAD(Buffer.from(`${table}/${rowId}`)).setAuthTag(bytes.subarray(-authTagLength));
    const secret = decipher.update(bytes.subarray(nonceBytes, -authTagLength));
    return Buffer.concat([secret, decipher.final()]).toString();
  }
}
