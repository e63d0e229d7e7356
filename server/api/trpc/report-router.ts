import * as z from 'zod';
import { SEVERITIES } from '@/engine/base/severity';
import { DATA_CLASSES, LABEL_STATES } from '@/engine/privacy/data-classes';
import { SCAN_OUTCOMES } from '@/engine/reports/period/period-report';
import { LIST_NAMES } from '@/engine/reports/period/select-lines';
import { getReportSummary, listReportLines, readReport } from '@/server/core/report/read-report';
import { text } from '@/server/platform/input';
import { inCatalog, query, router } from './trpc';

const period = inCatalog.extend({
  since: text(40),
  until: text(40).nullish(),
  timeZone: text(100).default('UTC'),
});

const choice = z.object({
  list: z.enum(LIST_NAMES),
  team: text(4000).nullish(),
  severity: z.enum(SEVERITIES).nullish(),
  step: z.int32().nonnegative().nullish(),
  outcome: z.enum(SCAN_OUTCOMES).nullish(),
  dataClass: z.enum(DATA_CLASSES).nullish(),
  label: z.enum(LABEL_STATES).nullish(),
});

const page = { cursor: z.int32().nonnegative().nullish(), limit: z.int().min(1).max(1000).default(100) };

export const reportRouter = router({
  summary: query('read', period, getReportSummary),
  list: query('read', period.extend({ choice, ...page }), listReportLines),
  whole: query('read', period, readReport),
});
