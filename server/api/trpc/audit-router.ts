import * as z from 'zod';
import { exportAudit, listAudit } from '@/server/core/audit/list-audit';
import { text } from '@/server/platform/input';
import { inCatalog, query, router, rowId } from './trpc';

const searched = inCatalog.extend({ search: text(200).default('') });

export const auditRouter = router({
  list: query('read', searched.extend({ approvalId: rowId.nullish(), cursor: rowId.nullish() }), listAudit),
  export: query('read', searched.extend({ format: z.enum(['csv', 'json']) }), exportAudit),
});
