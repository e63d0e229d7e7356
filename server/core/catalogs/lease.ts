import type { Db, Transaction } from '@/server/platform/db/database';
import type { Presence } from '@/server/platform/db/presence';

/** The column that names the holder: the process that writes to a catalog, or the one that follows its changes. */
type Lease = 'writerId' | 'followerId';

/**
 * Makes this process the lease's one holder, unless a live one is. Catalogs that are the same DataHub
 * go to the same process, since only there can writes to one entity take turns.
 */
export async function takeLease(
  db: Db,
  presence: Presence,
  id: string,
  lease: Lease,
): Promise<'taken' | 'held' | 'gone'> {
  const catalog = await db.catalog.findUnique({ where: { id }, select: { url: true } });
  if (!catalog) return 'gone';
  const { url } = catalog;
  const holdersIn = async (client: Db | Transaction): Promise<string[]> => {
    const rows = await client.catalog.findMany({
      where: url ? { url } : { id },
      select: { writerId: true, followerId: true },
    });
    return rows.flatMap(({ [lease]: holder }) => (holder && holder !== presence.self.id ? holder : []));
  };

  const holders = await holdersIn(db);
  const live = holders.length > 0 ? await presence.liveIds() : new Set();
  if (holders.some((holder) => live.has(holder))) return 'held';
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`write ${url ?? id}`}))`;
    if ((await holdersIn(tx)).some((holder) => !holders.includes(holder))) return 'held';
    const { count } = await tx.catalog.updateMany({ where: { id }, data: { [lease]: presence.self.id } });
    return count === 1 ? 'taken' : 'gone';
  });
}

/** Whether this process is still the writer. If so, it stays that until the transaction ends. */
export async function holdLease(tx: Transaction, { self }: Presence, id: string): Promise<boolean> {
  const rows = await tx.$queryRaw<unknown[]>`
    SELECT 1 FROM "Catalog" WHERE id = ${id} AND "writerId" = ${self.id} FOR NO KEY UPDATE`;
  return rows.length === 1;
}
