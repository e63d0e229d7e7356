import * as z from 'zod';
import { SEVERITIES } from '@/engine/base/severity';
import { setFollowing } from '@/server/automation/follow/feed-record';
import { getSchedule, previewSchedule, setSchedule } from '@/server/automation/schedule/schedules';
import { listWebhooks, retryDelivery } from '@/server/automation/webhooks/deliveries';
import {
  addWebhook,
  removeWebhook,
  renameWebhook,
  testWebhook,
  updateWebhook,
} from '@/server/automation/webhooks/webhooks';
import { getWorkersStatus } from '@/server/jobs/workers-status';
import { requiredText, text } from '@/server/platform/input';
import { inCatalog, mutation, noInput, query, router } from './trpc';

const timing = z.object({
  cron: requiredText(200, 'Say when to scan.'),
  timeZone: requiredText(100, 'Choose a time zone.'),
});
const named = inCatalog.extend({ id: text(100) });
const leastSeverity = z.enum(SEVERITIES);
const name = text(100).trim();
const newWebhook = inCatalog.extend({
  name: name.optional(),
  kind: z.enum(['webhook', 'slack']),
  url: requiredText(2000, 'Give the address.'),
  leastSeverity,
});

export const operationsRouter = router({
  workers: query('read', noInput, getWorkersStatus),
  schedule: query('read', inCatalog, getSchedule),
  previewSchedule: query('read', timing, (_, input) => previewSchedule(input)),
  setSchedule: mutation('administer', inCatalog.extend({ timing: timing.nullable() }), setSchedule),
  setFollowing: mutation('administer', inCatalog.extend({ isOn: z.boolean() }), setFollowing),
  webhooks: query('administer', inCatalog, listWebhooks),
  addWebhook: mutation('administer', newWebhook, addWebhook),
  updateWebhook: mutation('administer', named.extend({ leastSeverity }), updateWebhook),
  renameWebhook: mutation('administer', named.extend({ name }), renameWebhook),
  removeWebhook: mutation('administer', named, removeWebhook),
  testWebhook: mutation('administer', named, testWebhook),
  retryDelivery: mutation('administer', named, retryDelivery),
});
