import * as z from 'zod';
import { askGraph } from '@/server/core/graph/explore';
import { checkLabelPatch, getLabelPatch } from '@/server/fix/label-patch';
import { requiredText, text } from '@/server/platform/input';
import { approve } from '@/server/writeback/approve';
import { listApprovals, listWrites } from '@/server/writeback/list-approvals';
import { exportLocalChanges } from '@/server/writeback/local-target';
import { declareNotPersonal } from '@/server/writeback/not-personal';
import { previewProposal } from '@/server/writeback/preview-proposals';
import { getProgress } from '@/server/writeback/progress';
import { listQueue } from '@/server/writeback/queue';
import { trackRecords } from '@/server/writeback/track-record';
import { retryApproval, undoApproval } from '@/server/writeback/undo';
import { inCatalog, procedure, router, rowId } from './trpc';

const group = text(8000);
const reason = text(2000).trim().nullish();
const choices = {
  id: text(100),
  owner: text(500)
    .regex(
      /^urn:li:(corpuser|corpGroup):[^(),\p{Cc}]+$/u,
      'An owner is a user or a group, with no comma or bracket.',
    )
    .nullish(),
  labels: z.enum(['label', 'unlabel']).nullish(),
  group: group.nullish(),
};
const ticked = { basis: z.int().nonnegative(), digests: z.array(text(64)).max(100_000) };
/** Extend a procedure's input with this to approve a change set. */
export const consent = { ...ticked, reason };
const ofApproval = inCatalog.extend({ approvalId: rowId });

export const approvalsRouter = router({
  preview: procedure('approve')
    .input(inCatalog.extend(choices))
    .query(({ ctx, input }) => previewProposal(ctx, input)),
  queue: procedure('approve')
    .input(inCatalog.extend({ detector: text(100).nullish() }))
    .query(({ ctx, input }) => listQueue(ctx, input)),
  people: procedure('read')
    .input(inCatalog.extend({ text: text(200) }))
    .query(({ ctx, input }) => askGraph(ctx, input.catalogId, 'people', input.text)),
  approve: procedure('approve')
    .input(inCatalog.extend({ items: z.array(z.object({ ...choices, ...ticked, reason })).max(1000) }))
    .mutation(({ ctx, input }) => approve(ctx, input)),
  notPersonal: procedure('approve')
    .input(
      inCatalog.extend({
        ...{ id: text(100), group, removal: z.object(ticked).nullish() },
        reason: requiredText(2000, 'Give a reason.'),
      }),
    )
    .mutation(({ ctx, input }) => declareNotPersonal(ctx, input)),
  undo: procedure('approve')
    .input(ofApproval.extend({ reason }))
    .mutation(({ ctx, input }) => undoApproval(ctx, input)),
  retry: procedure('approve')
    .input(ofApproval)
    .mutation(({ ctx, input }) => retryApproval(ctx, input)),
  list: procedure('read')
    .input(
      inCatalog.extend({
        findingId: text(100).nullish(),
        onlyFailed: z.boolean().optional(),
        cursor: rowId.nullish(),
      }),
    )
    .query(({ ctx, input }) => listApprovals(ctx, input)),
  writes: procedure('read')
    .input(ofApproval)
    .query(({ ctx, input }) => listWrites(ctx, input)),
  progress: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => getProgress(ctx, input)),
  trackRecord: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => trackRecords(ctx, input.catalogId)),
  labelPatch: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => getLabelPatch(ctx, input)),
  checkLabelPatch: procedure('approve')
    .input(inCatalog)
    .mutation(({ ctx, input }) => checkLabelPatch(ctx, input)),
  exportChanges: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => exportLocalChanges(ctx, input)),
});
