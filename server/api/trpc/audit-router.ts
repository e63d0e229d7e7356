import { text as readAll } from 'node:stream/consumers';
import { auditExportSchema, exportAudit } from '@/server/core/audit/export-audit';
import { getLastEntry, listAudit } from '@/server/core/audit/list-audit';
import { text } from '@/server/platform/input';
import { inCatalog, query, router, rowId } from './trpc';

const searched = inCatalog.extend({ search: text(200).default('') });

export const auditRouter = router({
  list: query('read', searched.extend({ approvalId: rowId.nullish(), cursor: rowId.nullish() }), listAudit),
  last: query('read', inCatalog, getLastEntry),
  export: query('read', inCatalog.extend(auditExportSchema.shape), async (caller, input) =>
    readAll(await exportAudit(caller, input)),
  ),
});
