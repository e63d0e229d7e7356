import { changeSchema } from '@/engine/writeback/change';
import type { LocalChange } from '@/engine/writeback/overlay';
import type { Db, Transaction } from '@/server/platform/db/database';
import { fromJson } from '@/server/platform/db/storable';

export async function localChanges(
  db: Db | Transaction,
  catalogId: string,
  entities?: readonly string[],
): Promise<LocalChange[]> {
  // A long list of URNs would outgrow a query, and then most changes are wanted anyway.
  const narrowing = entities && entities.length <= 1000 && { entity: { in: [...entities] } };
  const rows = await db.localChange.findMany({ where: { catalogId, ...narrowing }, orderBy: { id: 'asc' } });
  return rows.map(({ id, change, at }) => ({
    id,
    change: fromJson(changeSchema, change),
    time: at.getTime(),
  }));
}
