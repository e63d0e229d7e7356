import * as z from 'zod';
import { askGraph } from '@/server/core/graph/explore';
import { checkLabelPatch, getLabelPatch } from '@/server/fix/label-patch';
import { requiredText, text } from '@/server/platform/input';
import { approve } from '@/server/writeback/approve';
import { countDecisions } from '@/server/writeback/count-decisions';
import { listApprovals, listWrites } from '@/server/writeback/list-approvals';
import { exportLocalChanges } from '@/server/writeback/local-target';
import { declareNotPersonal } from '@/server/writeback/not-personal';
import { previewProposal } from '@/server/writeback/preview-proposals';
import { getProgress } from '@/server/writeback/progress';
import { listQueue } from '@/server/writeback/queue';
import { trackRecords } from '@/server/writeback/track-record';
import { retryApproval, undoApproval } from '@/server/writeback/undo';
import { inCatalog, mutation, query, router, rowId } from './trpc';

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
  preview: query('approve', inCatalog.extend(choices), previewProposal),
  queue: query('approve', inCatalog.extend({ detector: text(100).nullish() }), listQueue),
  people: query('read', inCatalog.extend({ text: text(200) }), (caller, input) =>
    askGraph(caller, input.catalogId, 'people', input.text),
  ),
  approve: mutation(
    'approve',
    inCatalog.extend({ items: z.array(z.object({ ...choices, ...ticked, reason })).max(1000) }),
    approve,
  ),
  notPersonal: mutation(
    'approve',
    inCatalog.extend({
      ...{ id: text(100), group, removal: z.object(ticked).nullish() },
      reason: requiredText(2000, 'Give a reason.'),
    }),
    declareNotPersonal,
  ),
  undo: mutation('approve', ofApproval.extend({ reason }), undoApproval),
  retry: mutation('approve', ofApproval, retryApproval),
  list: query(
    'read',
    inCatalog.extend({
      findingId: text(100).nullish(),
      onlyFailed: z.boolean().optional(),
      cursor: rowId.nullish(),
    }),
    listApprovals,
  ),
  writes: query('read', ofApproval, listWrites),
  progress: query('read', inCatalog, getProgress),
  decisions: query('read', inCatalog, countDecisions),
  trackRecord: query('read', inCatalog, (caller, input) => trackRecords(caller, input.catalogId)),
  labelPatch: query('read', inCatalog, getLabelPatch),
  checkLabelPatch: mutation('approve', inCatalog, checkLabelPatch),
  exportChanges: query('read', inCatalog, exportLocalChanges),
});
