import { LineamentError } from '@/engine/base/errors';
import { nextRun, type Timing } from '@/server/automation/schedule/next-runs';
import { recordTeamEvent } from '@/server/core/audit/team-log';
import type { Caller } from '@/server/core/caller';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { MailServer } from '@/server/platform/db/generated/client';
import { asJson, fromJson } from '@/server/platform/db/storable';
import type { Secrets } from '@/server/platform/secrets';
import { type SmtpAccount, type SmtpSettings, smtpSettingsSchema } from './smtp-settings';

const WEEKDAY_MORNINGS = '0 8 * * 1-5';
const PROTECTIONS = { starttls: 'with STARTTLS', tls: 'with TLS', none: 'unencrypted' };

interface NewMailServer {
  settings: SmtpSettings;
  /** Left out, the stored one is kept. */
  password?: string;
  /** For the digest, which starts with the first mail server. */
  timeZone: string;
}

const settingsOf = (server: MailServer): SmtpSettings => fromJson(smtpSettingsSchema, server.settings);

/** The password opens only for the server, the protection and the user that it was given for. */
function bindingOf({ host, port, security, user, certificate }: SmtpSettings): string {
  return JSON.stringify(['smtp', host, port, security, user, certificate]);
}

/** Null if the password was sealed for other settings, or with another key. */
export function accountOf(
  server: MailServer,
  secrets: Secrets,
  settings = settingsOf(server),
): SmtpAccount | null {
  try {
    const password = settings.user ? secrets.open(server.sealedPassword ?? '', bindingOf(settings)) : null;
    return { ...settings, password };
  } catch {
    return null;
  }
}

/** Without the password. */
export async function getMailServer({ db }: Caller): Promise<SmtpSettings | null> {
  const server = await db.mailServer.findFirst();
  return server && settingsOf(server);
}

export async function requireMailServer(db: Db | Transaction): Promise<MailServer> {
  const server = await db.mailServer.findFirst();
  if (server) return server;
  throw new LineamentError('conflict', 'This console has no mail server yet. Set one up on the Email page.');
}

export async function setMailServer(
  { db, secrets, actor, consoleUrl }: Caller,
  { settings, password: given, timeZone }: NewMailServer,
): Promise<void> {
  const { host, port, security, user, from } = settings;
  if (given && !user)
    throw new LineamentError('bad-input', 'Give the user name that goes with the password.');
  const digest: Timing = { cron: WEEKDAY_MORNINGS, timeZone };
  await db.$transaction(async (tx) => {
    const stored = await tx.mailServer.findFirst();
    const password = given || (stored && accountOf(stored, secrets, settings)?.password);
    if (user && !password)
      throw new LineamentError(
        'bad-input',
        'Give the password. A stored one is kept only while the server, its encryption and the user name stay the same.',
      );
    const data = {
      settings: asJson(settings),
      sealedPassword: password ? secrets.seal(password, bindingOf(settings)) : null,
      consoleUrl,
    };
    await tx.mailServer.upsert({
      where: { id: 1 },
      create: { ...data, digest: asJson(digest), nextDigestAt: nextRun(digest, new Date()) },
      update: data,
    });
    // What waits for the fault to be put right need not wait out its back-off. An attempt under way has no error.
    await tx.delivery.updateMany({
      where: {
        status: 'pending',
        error: { not: null },
        OR: [{ webhookId: null }, { webhook: { kind: 'email' } }],
      },
      data: { nextAttemptAt: new Date() },
    });
    const summary = `Set mail to go from ${from} through ${host}, port ${port}, ${PROTECTIONS[security]}`;
    await recordTeamEvent(tx, actor, summary);
  });
}

export async function removeMailServer({ db, actor }: Caller): Promise<void> {
  await db.$transaction(async (tx) => {
    const { count } = await tx.mailServer.deleteMany();
    if (count > 0) await recordTeamEvent(tx, actor, 'Removed the mail server');
  });
}
