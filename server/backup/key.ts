import type { PoolClient } from 'pg';
import { KEY_CHECK, opensKeyCheck } from '@/server/platform/agreement';
import type { Store } from '@/server/platform/db/stored-data';
import { createSecrets, readKeyFile } from '@/server/platform/secrets';

/** The key that a console would start with. It makes none. */
export function keyOf({ home, secretKey }: Store): string | undefined {
  return secretKey ?? readKeyFile(home);
}

/** Whether the database's secrets were sealed with this key. */
export async function isKeyOf(
  client: PoolClient,
  { home }: Store,
  key: string | undefined,
): Promise<boolean> {
  const { rows } = await client.query('SELECT value FROM "Setting" WHERE key = $1', [KEY_CHECK]);
  return Boolean(key) && opensKeyCheck(createSecrets(home, key), rows[0]?.value ?? '');
}
