import { createCipheriv, createDecipheriv, createHash, createHmac, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LineamentError } from '@/engine/base/errors';
import { createFile } from './disk';
import { explainFileError } from './file-errors';

export interface Secrets {
  /** `boundTo` is the address that the secret is for. It will not open for any other. */
  seal(secret: string, boundTo: string): string;
  open(sealed: string, boundTo: string): string;
  /** A key for another use, which gives nothing away about this one. */
  derive(purpose: string): string;
}

export const KEY_FILE = 'secret.key';

const CIPHER = 'aes-256-gcm';

/** Encrypts stored tokens with the given passphrase, or with a key that is kept in the data folder. */
export function createSecrets(home: string, passphrase: string | undefined): Secrets {
  if (passphrase && !passphrase.trim())
    throw new LineamentError('bad-input', 'LINEAMENT_SECRET_KEY is blank. Give it the key, or unset it.');
  const key = createHash('sha256')
    .update(passphrase || keyFileIn(home))
    .digest();
  return {
    derive: (purpose) => createHmac('sha256', key).update(purpose).digest('base64url'),
    seal(secret, boundTo) {
      const nonce = randomBytes(12);
      const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(boundTo));
      const body = Buffer.concat([cipher.update(secret), cipher.final()]);
      return ['v1', ...[nonce, cipher.getAuthTag(), body].map((part) => part.toString('base64url'))].join(
        '.',
      );
    },
    open(sealed, boundTo) {
      const part = (index: number): Buffer => Buffer.from(sealed.split('.')[index] ?? '', 'base64url');
      try {
        const decipher = createDecipheriv(CIPHER, key, part(1))
          .setAAD(Buffer.from(boundTo))
          .setAuthTag(part(2));
        return Buffer.concat([decipher.update(part(3)), decipher.final()]).toString();
      } catch {
        throw new LineamentError(
          'bad-token',
          "The stored token cannot be decrypted with this console's key. Enter it again in the catalog's settings.",
        );
      }
    },
  };
}

/** The text of the data folder's key, if it has one. */
export function readKeyFile(home: string): string | undefined {
  const path = join(home, KEY_FILE);
  try {
    return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
  } catch (error) {
    explainFileError(path, error);
  }
}

function keyFileIn(home: string): string {
  const path = join(home, KEY_FILE);
  if (!existsSync(path)) createFile(path, randomBytes(32).toString('base64url'));
  const key = readKeyFile(home);
  // After a power cut, some file systems leave zeros in the place of what was not synced.
  if (key?.replaceAll('\0', '')) return key;
  throw new LineamentError(
    'bad-input',
    `${path} is empty, and an empty key protects nothing. Put the key back from your copy. If it is lost, delete the file, and enter tokens, warehouses, webhooks and the mail password again.`,
  );
}
