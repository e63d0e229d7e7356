import { fromCache } from '@/engine/assistant/receipt';
import type { Task } from '@/engine/assistant/task';
import type { Caller } from '@/server/core/caller';
import { connectionOf } from '@/server/core/catalogs/connection';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { askGraph } from '@/server/core/graph/explore';
import { cacheKeyOf } from './cache-key';
import { requireModel } from './stored-model';
import { latestAccepted, type ReceiptView, receiptOf, saveReceipt, viewOf } from './stored-receipts';

export interface Asking {
  catalogId: string;
  /** Asks even if the same input has been answered. */
  isFresh?: boolean;
}

/** Puts a task to the catalog's model, unless it has been answered before, and stores the receipt. */
export async function ask(
  caller: Caller,
  { catalogId, isFresh }: Asking,
  task: Task,
  signal?: AbortSignal,
): Promise<ReceiptView> {
  const { db, secrets, assistant } = caller;
  const connection = await requireModel(caller, catalogId);
  const known = isFresh ? null : await latestAccepted(db, { catalogId, key: cacheKeyOf(task, connection) });
  if (known) {
    // Pages show the latest answer, so one that has since been replaced is stored again.
    const latest = await latestAccepted(db, { catalogId, job: task.job, subject: task.subject });
    return latest?.id === known.id
      ? viewOf(known)
      : saveReceipt(caller, catalogId, fromCache(receiptOf(known)));
  }

  // Loaded on demand, so that a console with no model never starts these libraries.
  const [{ consult }, { dataHubServer }] = await Promise.all([
    import('./consult'),
    import('./datahub-tools'),
  ]);
  const catalog = requireCatalog(await db.catalog.findUnique({ where: { id: catalogId } }));
  const command = catalog.kind === 'datahub' ? assistant.dataHubMcp : null;
  const receipt = await consult(task, {
    connection,
    signal,
    lookUp: async (request) => askGraph(caller, catalogId, 'lookUp', request),
    dataHub: command && dataHubServer(command, connectionOf(catalog, secrets)),
  });
  return saveReceipt(caller, catalogId, receipt);
}
