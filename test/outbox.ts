import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { deliveryHandler } from '@/server/automation/outbox/deliver';
import { eventually } from './eventually';
import { LOGIN, startMailServer } from './mail-server';
import { apiAs } from './services';
import { addMember } from './team';

const ROLES = { root: 'admin', ann: 'approver', bo: 'approver' };

/**
 * Gives each test a team, a mail server and no catalog. Messages stay in the outbox until `flush`,
 * so that a test decides what happens between the saving and the sending.
 */
export function useOutbox(app) {
  const outbox = {
    smtp: null,
    team: {},
    as: {},
    /** Has two more workers race for all that waits, and returns the mail that has arrived since the last time. */
    async flush() {
      const { db } = app.services;
      const waiting = { status: 'pending', OR: [{ attempts: 0 }, { error: { not: null } }] };
      await db.delivery.updateMany({ where: waiting, data: { nextAttemptAt: new Date(0) } });
      const handler = deliveryHandler(app.services);
      const jobs = await handler.findDue(() => false);
      await Promise.all([...jobs, ...jobs].map((job) => handler.run(job, new AbortController().signal)));
      await eventually(async () =>
        expect(await db.delivery.count({ where: { status: 'pending', error: null } })).toBe(0),
      );
      return outbox.smtp.received.splice(0).sort((a, b) => a.recipients[0].localeCompare(b.recipients[0]));
    },
    /** As in "ann: A subject". */
    async subjects() {
      return (await outbox.flush()).map(
        ({ recipients, subject }) => `${recipients.join().replace('@example.com', '')}: ${subject}`,
      );
    },
  };

  beforeAll(async () => {
    outbox.smtp = await startMailServer();
    const { db } = app.services;
    await db.$executeRaw`CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN NEW."nextAttemptAt" = now() + interval ''1 day''; RETURN NEW; END'`;
    await db.$executeRaw`CREATE TRIGGER hold BEFORE INSERT ON "Delivery" FOR EACH ROW EXECUTE FUNCTION hold()`;
  });
  beforeEach(async () => {
    const { db } = app.services;
    for (const { id } of await db.catalog.findMany()) await app.api.catalogs.remove({ catalogId: id });
    for (const table of [db.delivery, db.user]) await table.deleteMany();
    for (const [name, role] of Object.entries(ROLES)) {
      outbox.team[name] = await addMember(db, { email: `${name}@example.com`, role });
      outbox.as[name] = apiAs(app, outbox.team[name]);
    }
    await app.api.mail.setServer({ settings: outbox.smtp.settings, password: LOGIN.password });
    await app.api.mail.setDigest({ timing: null });
    for (const list of [outbox.smtp.received, outbox.smtp.logins]) list.length = 0;
  });
  afterAll(() => outbox.smtp.stop());
  return outbox;
}
