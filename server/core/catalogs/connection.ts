import type { Catalog } from '@/server/platform/db/generated/client';
import type { Secrets } from '@/server/platform/secrets';
import { normalizeAddress } from '@/server/sources/datahub/address';
import type { Connection } from '@/server/sources/datahub/client';

/** Somebody is waiting at a page, so a dead address should fail fast. */
export const FORM_RETRY = { attempts: 2, timeoutMs: 20_000, maxWaitMs: 10_000 };

export function connectionOf({ url, sealedToken }: Catalog, secrets: Secrets): Connection {
  return { url: url ?? '', token: sealedToken && secrets.open(sealedToken, url ?? '') };
}

export function storedConnection(
  { url, token }: Connection,
  secrets: Secrets,
): Pick<Catalog, 'url' | 'sealedToken'> {
  const address = normalizeAddress(url);
  return { url: address, sealedToken: token ? secrets.seal(token, address) : null };
}
