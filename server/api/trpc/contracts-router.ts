import { proposedChangeSchema } from '@/engine/change/proposed-change';
import { requiredText } from '@/server/platform/input';
import { approveContract, getContract, previewContract } from '@/server/writeback/contracts/contracts';
import { consent } from './approvals-router';
import { inCatalog, procedure, router } from './trpc';

const ofChange = inCatalog.extend({
  asset: requiredText(2000, 'Name the table.'),
  column: requiredText(2000, 'Name the column.'),
  change: proposedChangeSchema,
});

export const contractsRouter = router({
  get: procedure('read')
    .input(ofChange)
    .query(({ ctx, input }) => getContract(ctx, input)),
  preview: procedure('approve')
    .input(ofChange)
    .query(({ ctx, input }) => previewContract(ctx, input)),
  approve: procedure('approve')
    .input(ofChange.extend(consent))
    .mutation(({ ctx, input }) => approveContract(ctx, input)),
});
