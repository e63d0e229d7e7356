import * as z from 'zod';
import { SEVERITIES } from '@/engine/base/severity';
import { getSchedule, previewSchedule, setSchedule } from '@/server/automation/schedule/schedules';
import { listWebhooks, retryDelivery } from '@/server/automation/webhooks/deliveries';
import { addWebhook, removeWebhook, testWebhook, updateWebhook } from '@/server/automation/webhooks/webhooks';
import { getWorkersStatus } from '@/server/jobs/workers-status';
import { requiredText, text } from '@/server/platform/input';
import { inCatalog, procedure, router } from './trpc';

const timing = z.object({
  cron: requiredText(200, 'Say when to scan.'),
  timeZone: requiredText(100, 'Choose a time zone.'),
});
const named = inCatalog.extend({ id: text(100) });
const leastSeverity = z.enum(SEVERITIES);
const newWebhook = inCatalog.extend({
  kind: z.enum(['webhook', 'slack']),
  url: requiredText(2000, 'Give the address.'),
  leastSeverity,
});

export const operationsRouter = router({
  workers: procedure('read').query(({ ctx }) => getWorkersStatus(ctx)),
  schedule: procedure('read')
    .input(inCatalog)
    .query(({ ctx, input }) => getSchedule(ctx, input)),
  previewSchedule: procedure('read')
    .input(timing)
    .query(({ input }) => previewSchedule(input)),
  setSchedule: procedure('administer')
    .input(inCatalog.extend({ timing: timing.nullable() }))
    .mutation(({ ctx, input }) => setSchedule(ctx, input)),
  webhooks: procedure('administer')
    .input(inCatalog)
    .query(({ ctx, input }) => listWebhooks(ctx, input)),
  addWebhook: procedure('administer')
    .input(newWebhook)
    .mutation(({ ctx, input }) => addWebhook(ctx, input)),
  updateWebhook: procedure('administer')
    .input(named.extend({ leastSeverity }))
    .mutation(({ ctx, input }) => updateWebhook(ctx, input)),
  removeWebhook: procedure('administer')
    .input(named)
    .mutation(({ ctx, input }) => removeWebhook(ctx, input)),
  testWebhook: procedure('administer')
    .input(named)
    .mutation(({ ctx, input }) => testWebhook(ctx, input)),
  retryDelivery: procedure('administer')
    .input(named)
    .mutation(({ ctx, input }) => retryDelivery(ctx, input)),
});
