import * as z from 'zod';
import { exportAudit, listAudit } from '@/server/core/audit/list-audit';
import { text } from '@/server/platform/input';
import { inCatalog, procedure, router, rowId } from './trpc';

export const auditRouter = router({
  list: procedure('read')
    .input(
      inCatalog.extend({
        search: text(200).default(''),
        approvalId: rowId.nullish(),
        cursor: rowId.nullish(),
      }),
    )
    .query(({ ctx, input }) => listAudit(ctx, input)),
  export: procedure('read')
    .input(inCatalog.extend({ format: z.enum(['csv', 'json']) }))
    .query(({ ctx, input }) => exportAudit(ctx, input)),
});
