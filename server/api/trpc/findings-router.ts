import * as z from 'zod';
import { FACETS, MAX_DECIDED_AT_ONCE } from '@/engine/findings/inbox';
import { assignFindings, listAssignees } from '@/server/core/findings/assign';
import { moveDueDates } from '@/server/core/findings/due-dates';
import { findingFilterSchema } from '@/server/core/findings/finding-filter';
import { getFinding } from '@/server/core/findings/get-finding';
import {
  countFacets,
  exportFindings,
  listBadges,
  listFindingIds,
  listFindings,
} from '@/server/core/findings/list-findings';
import { getMyWorkload, listMyFindings } from '@/server/core/findings/my-findings';
import { getOverview } from '@/server/core/findings/overview';
import { previewRouting, routeUnassigned } from '@/server/core/findings/routing/route-unassigned';
import { acceptFindings, dismissFindings, reopenFindings } from '@/server/core/findings/triage';
import { listWorkloads } from '@/server/core/findings/workload';
import { requiredText, text } from '@/server/platform/input';
import { inCatalog, mutation, noInput, query, router } from './trpc';

const ids = z.array(text(100)).max(MAX_DECIDED_AT_ONCE);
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
const move = {
  ids,
  day: z.iso.date('Give a date, such as 2030-01-31.').nullable(),
  reason: requiredText(2000, 'Give a reason for moving the due date.'),
};

export const findingsRouter = router({
  overview: query('read', inCatalog, getOverview),
  list: query('read', findingFilterSchema.extend(paging), listFindings),
  ids: query('read', findingFilterSchema, listFindingIds),
  facets: query('read', findingFilterSchema, countFacets),
  csv: query('read', findingFilterSchema.extend({ groupBy: paging.groupBy }), exportFindings),
  badges: query('read', inCatalog.extend({ assets: z.array(text(4000)).max(10_000).optional() }), listBadges),
  get: query('read', inCatalog.extend({ id: text(100) }), getFinding),
  dismiss: mutation('triage', inCatalog.extend(dismissal), dismissFindings),
  reopen: mutation('triage', inCatalog.extend({ ids }), reopenFindings),
  assignees: query('read', inCatalog.partial().default({}), ({ db }, { catalogId }) =>
    listAssignees(db, catalogId),
  ),
  assign: mutation('triage', inCatalog.extend({ ids, assigneeId: text(100).nullable() }), assignFindings),
  previewRouting: query('triage', inCatalog, previewRouting),
  route: mutation('triage', inCatalog, routeUnassigned),
  reschedule: mutation('triage', inCatalog.extend(move), moveDueDates),
  workloads: query('read', inCatalog, listWorkloads),
  mine: query('read', z.object({ cursor: paging.cursor }), listMyFindings),
  myWorkload: query('read', noInput, getMyWorkload),
  accept: mutation('triage', inCatalog.extend({ ids: ids.nullable() }), acceptFindings),
});
