import { LineamentError } from '@/engine/base/errors';
import type { Transaction } from '@/server/platform/db/database';
import type { Catalog } from '@/server/platform/db/generated/client';

/** Makes scans and decisions on one catalog take turns, until the transaction ends. */
export async function lockCatalog(tx: Transaction, catalogId: string): Promise<Catalog> {
  return requireCatalog(await tryLockCatalog(tx, catalogId));
}

export async function tryLockCatalog(tx: Transaction, catalogId: string): Promise<Catalog | null> {
  await tx.$queryRaw`SELECT 1 FROM "Catalog" WHERE id = ${catalogId} FOR NO KEY UPDATE`;
  return tx.catalog.findUnique({ where: { id: catalogId } });
}

export function requireCatalog<Found>(catalog: Found | null): Found {
  if (catalog) return catalog;
  throw new LineamentError('not-found', 'There is no such catalog. It may have been removed.');
}
