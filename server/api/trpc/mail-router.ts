import * as z from 'zod';
import { MAIL_TOPICS } from '@/engine/base/mail-topics';
import { emailSchema } from '@/server/auth/schemas';
import { getDigest, setDigest } from '@/server/automation/mail/digest';
import { getMailServer, removeMailServer, setMailServer } from '@/server/automation/mail/mail-server';
import { getOwnerMail, setOwnerMail } from '@/server/automation/mail/owner-mail';
import { getPreferences, muteMail } from '@/server/automation/mail/preferences';
import { smtpSettingsSchema } from '@/server/automation/mail/smtp-settings';
import { listMailToPeople, retryMailToPerson } from '@/server/automation/outbox/deliveries';
import { testMailServer } from '@/server/automation/outbox/send-test';
import { text } from '@/server/platform/input';
import { timing } from './operations-router';
import { inCatalog, mutation, noInput, query, router } from './trpc';

const newServer = z.object({
  settings: smtpSettingsSchema,
  password: z.string().max(2000).optional(),
  timeZone: timing.shape.timeZone.default('UTC'),
});
const domain = text(253)
  .trim()
  .toLowerCase()
  .regex(/^[a-z\d-]+(\.[a-z\d-]+)+$/, 'Give each domain as it follows the @, such as example.com.');
const ownerTerms = z.object({
  domains: z.array(domain).min(1, 'Give at least one domain.').max(100),
  excluded: z.array(emailSchema).max(1000).default([]),
});

export const mailRouter = router({
  preferences: query('account', noInput, getPreferences),
  mute: mutation('account', z.object({ muted: z.array(z.enum(MAIL_TOPICS)).max(100) }), muteMail),
  server: query('administer', noInput, getMailServer),
  setServer: mutation('administer', newServer, setMailServer),
  removeServer: mutation('administer', z.object({}), removeMailServer),
  test: mutation('administer', z.object({ to: emailSchema }), testMailServer),
  digest: query('administer', noInput, getDigest),
  setDigest: mutation('administer', z.object({ timing: timing.nullable() }), setDigest),
  sent: query('administer', noInput, listMailToPeople),
  retry: mutation('administer', z.object({ id: text(100) }), retryMailToPerson),
  owners: query('administer', inCatalog, getOwnerMail),
  setOwners: mutation('administer', inCatalog.extend({ terms: ownerTerms.nullable() }), setOwnerMail),
});
