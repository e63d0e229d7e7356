import * as z from 'zod';
import { exportAudit, listAudit } from '@/server/core/audit/list-audit';
import { text } from '@/server/platform/input';
import { inCatalog, query, router, rowId } from './trpc';

export const auditRouter = router({
  list: query(
    'read',
    inCatalog.extend({
      search: text(200).default(''),
      approvalId: rowId.nullish(),
      cursor: rowId.nullish(),
    }),
    listAudit,
  ),
  export: query('read', inCatalog.extend({ format: z.enum(['csv', 'json']) }), exportAudit),
});
