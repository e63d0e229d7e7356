import { isWanted } from '@/server/automation/webhooks/limits';
import type { Services } from '@/server/core/caller';
import { tryLockCatalog } from '@/server/core/catalogs/lock-catalog';
import { hasMailServer } from '@/server/core/outbox/notices';
import { policyOf } from '@/server/core/policy/catalog-policy';
import type { User } from '@/server/platform/db/generated/client';
import { type ComingLapse, findLapses } from './find-lapses';
import { adminsAmong, type Occasion, sendAlert } from './send-alert';

/** Warns of the dismissals, and the entries of a policy, that are about to end. */
export async function alertLapses(
  services: Pick<Services, 'db' | 'policy'>,
  now = Date.now(),
): Promise<void> {
  const { db } = services;
  const hasListeners = (await hasMailServer(db)) ? {} : { webhooks: { some: { hasAlerts: true } } };
  for (const found of await db.catalog.findMany({ where: hasListeners })) {
    const lapses = await findLapses(db, found.id, policyOf(found, services), now);
    if (lapses.length === 0) continue;
    await db.$transaction(async (tx) => {
      const catalog = await tryLockCatalog(tx, found.id);
      if (!catalog) return;
      await sendAlert(tx, catalog, lapses.map(occasionOf), (untold, maxListed) => ({
        type: 'lapsing',
        total: untold.length,
        lapses: untold.slice(0, maxListed).map(({ lapse }) => lapse),
      }));
    });
  }
}

/** It is for whoever made the exception, and whoever holds its findings. Failing those, it is for the admins. */
function occasionOf(coming: ComingLapse): ComingLapse & Occasion {
  const { lapse, concerns } = coming;
  const author = lapse.by?.toLowerCase().match(/([^\s()<>]+@[^\s()<>]+)[)>]?$/)?.[1];
  const isConcerned = ({ id, email }: User): boolean =>
    email === author || concerns.some(({ assigneeId }) => assigneeId === id);
  return {
    ...coming,
    isFor: (webhook) => concerns.some((concern) => isWanted(webhook, concern)),
    whoToTell: (members) => (members.some(isConcerned) ? members.filter(isConcerned) : adminsAmong(members)),
  };
}
