import * as z from 'zod';
import { FACETS } from '@/engine/findings/inbox';
import { assignFindings, listAssignees } from '@/server/core/findings/assign';
import { findingFilterSchema } from '@/server/core/findings/finding-filter';
import { getFinding } from '@/server/core/findings/get-finding';
import { countFacets, exportFindings, listBadges, listFindings } from '@/server/core/findings/list-findings';
import { getOverview } from '@/server/core/findings/overview';
import { acceptFindings, dismissFindings, reopenFindings } from '@/server/core/findings/triage';
import { requiredText, text } from '@/server/platform/input';
import { inCatalog, procedure, router } from './trpc';

const ids = z.array(text(100)).max(10_000);
const paging = {
  groupBy: z.enum(FACETS).nullish(),
  cursor: z.int().nonnegative().nullish(),
  limit: z.int().min(1).max(500).default(100),
};
const dismissal = {
  ids,
  reason: requiredText(2000, 'Give a reason for the dismissal.'),
  until: z.iso
    .datetime({ offset: true })
    .nullish()
    .transform((time) => (time ? new Date(time) : null)),
};

export const findingsRouter = router({
  overview: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => getOverview(ctx, input)),
  list: procedure('read')
    .input(findingFilterSchema.extend(paging))
    .query(({ ctx, input }) => listFindings(ctx, input)),
  facets: procedure('read')
    .input(findingFilterSchema)
    .query(({ ctx, input }) => countFacets(ctx, input)),
  csv: procedure('read')
    .input(findingFilterSchema)
    .query(({ ctx, input }) => exportFindings(ctx, input)),
  badges: procedure('read')
    .input(inCatalog.extend({ assets: z.array(text(4000)).max(10_000) }))
    .query(({ ctx, input }) => listBadges(ctx, input)),
  get: procedure('read')
    .input(inCatalog.extend({ id: text(100) }))
    .query(({ ctx, input }) => getFinding(ctx, input)),
  dismiss: procedure('triage')
    .input(inCatalog.extend(dismissal))
    .mutation(({ ctx, input }) => dismissFindings(ctx, input)),
  reopen: procedure('triage')
    .input(inCatalog.extend({ ids }))
    .mutation(({ ctx, input }) => reopenFindings(ctx, input)),
  assignees: procedure('read').query(({ ctx }) => listAssignees(ctx.db)),
  assign: procedure('triage')
    .input(inCatalog.extend({ ids, assigneeId: text(100).nullable() }))
    .mutation(({ ctx, input }) => assignFindings(ctx, input)),
  accept: procedure('triage')
    .input(inCatalog.extend({ ids: ids.nullable() }))
    .mutation(({ ctx, input }) => acceptFindings(ctx, input)),
});
