import { proposedChangeSchema } from '@/engine/change/proposed-change';
import { requiredText } from '@/server/platform/input';
import { approveContract, getContract, previewContract } from '@/server/writeback/contracts/contracts';
import { consent } from './approvals-router';
import { inCatalog, mutation, query, router } from './trpc';

const ofChange = inCatalog.extend({
  asset: requiredText(2000, 'Name the table.'),
  column: requiredText(2000, 'Name the column.'),
  change: proposedChangeSchema,
});

export const contractsRouter = router({
  get: query('read', ofChange, getContract),
  preview: query('approve', ofChange, previewContract),
  approve: mutation('approve', ofChange.extend(consent), approveContract),
});
