import type { Services } from '@/server/core/caller';
import { connectionOf, FORM_RETRY } from '@/server/core/catalogs/connection';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import type { Catalog } from '@/server/platform/db/generated/client';
import { DataHubClient } from '@/server/sources/datahub/client';
import { dataHubTarget } from './datahub-target';
import { localTarget } from './local-target';
import type { Target, WriteTarget } from './write-target';

export async function openTarget(services: Services, id: string): Promise<Target> {
  const catalog = requireCatalog(await services.db.catalog.findUnique({ where: { id } }));
  return catalog.kind === 'datahub' ? openDataHub(services, catalog) : localTarget(services, id);
}

/** The writer gives its `signal`. Without one a person waits at a page, who should hear of a dead server soon. */
export async function openDataHub(
  services: Services,
  catalog: Catalog,
  signal?: AbortSignal,
): Promise<WriteTarget> {
  const retry = { backoffMs: services.writeTimeouts.backoffMs, ...(!signal && FORM_RETRY) };
  const client = await DataHubClient.connect({ ...connectionOf(catalog, services.secrets), retry, signal });
  return dataHubTarget(client, services.db);
}
