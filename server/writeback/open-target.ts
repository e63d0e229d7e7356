import type { Services } from '@/server/core/caller';
import { connectionOf, FORM_RETRY } from '@/server/core/catalogs/connection';
import type { Catalog } from '@/server/platform/db/generated/client';
import { DataHubClient } from '@/server/sources/datahub/client';
import { dataHubTarget } from './datahub-target';
import { localTarget } from './local-target';
import type { WriteTarget } from './write-target';

/** `isAwaited` is for a person at a page, who should hear of a dead server soon. */
export async function openTarget(
  services: Services,
  catalog: Catalog,
  { isAwaited, signal }: { isAwaited?: boolean; signal?: AbortSignal },
): Promise<WriteTarget> {
  if (catalog.kind !== 'datahub') return localTarget(services, catalog.id);
  const retry = { backoffMs: services.writeTimeouts.backoffMs, ...(isAwaited && FORM_RETRY) };
  const client = await DataHubClient.connect({
    ...connectionOf(catalog, services.secrets),
    retry,
    signal,
  });
  return dataHubTarget(client, services.db);
}
