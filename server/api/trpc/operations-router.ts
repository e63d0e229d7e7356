import * as z from 'zod';
import { SEVERITIES } from '@/engine/base/severity';
import { DETECTORS } from '@/engine/detectors';
import { setFollowing } from '@/server/automation/follow/feed-record';
import { listWebhooks, retryDelivery } from '@/server/automation/outbox/deliveries';
import { testWebhook } from '@/server/automation/outbox/send-test';
import { getSchedule, previewSchedule, setSchedule } from '@/server/automation/schedule/schedules';
import {
  addWebhook,
  removeWebhook,
  renameWebhook,
  updateWebhook,
} from '@/server/automation/webhooks/webhooks';
import { getWorkersStatus } from '@/server/jobs/workers-status';
import { requiredText, text } from '@/server/platform/input';
import { inCatalog, mutation, noInput, query, router } from './trpc';

export const timing = z.object({
  cron: requiredText(200, 'Say when to scan.'),
  timeZone: requiredText(100, 'Choose a time zone.'),
});
const named = inCatalog.extend({ id: text(100) });
const limit = z.array(text(1000).min(1)).max(200).optional();
const interests = {
  leastSeverity: z.enum(SEVERITIES),
  owners: limit,
  domains: limit,
  detectors: z
    .array(z.enum(DETECTORS.map(({ name }) => name)))
    .max(200)
    .optional(),
  hasAlerts: z.boolean().optional(),
};
const name = text(100).trim();
const newWebhook = inCatalog.extend({
  name: name.optional(),
  kind: z.enum(['webhook', 'slack', 'email']),
  url: requiredText(2000, 'Give the address.'),
  ...interests,
});

export const operationsRouter = router({
  workers: query('read', noInput, getWorkersStatus),
  schedule: query('read', inCatalog, getSchedule),
  previewSchedule: query('read', timing, (_, input) => previewSchedule(input)),
  setSchedule: mutation('administer', inCatalog.extend({ timing: timing.nullable() }), setSchedule),
  setFollowing: mutation('administer', inCatalog.extend({ isOn: z.boolean() }), setFollowing),
  webhooks: query('administer', inCatalog, listWebhooks),
  addWebhook: mutation('administer', newWebhook, addWebhook),
  updateWebhook: mutation('administer', named.extend(interests), updateWebhook),
  renameWebhook: mutation('administer', named.extend({ name }), renameWebhook),
  removeWebhook: mutation('administer', named, removeWebhook),
  testWebhook: mutation('administer', named, testWebhook),
  retryDelivery: mutation('administer', named, retryDelivery),
});
