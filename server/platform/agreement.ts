import type { Logger } from 'pino';
import { LineamentError } from '@/engine/base/errors';
import type { Db } from './db/database';
import type { Member } from './db/presence';
import type { Secrets } from './secrets';

/** A known text, sealed with the key that the stored secrets were sealed with. */
export const KEY_CHECK = 'key-check';

const OTHER_KEY =
  "This process has another secret key than the one that this database's secrets are encrypted with. " +
  'Give every console and worker the same LINEAMENT_SECRET_KEY: where none was set, it is the text of ' +
  'secret.key in the data folder of the first to start. If that key is lost, stop them all and start one with --new-key.';

export function opensKeyCheck(secrets: Secrets, sealed: string): boolean {
  try {
    return secrets.open(sealed, KEY_CHECK) === KEY_CHECK;
  } catch {
    return false;
  }
}

/** The first process sets the key, and one with another is refused, unless it may replace it. */
export async function agreeOnKey(
  { db, secrets, log }: { db: Db; secrets: Secrets; log: Logger },
  mayReplace: boolean,
): Promise<void> {
  const own = { key: KEY_CHECK, value: secrets.seal(KEY_CHECK, KEY_CHECK) };
  await db.setting.createMany({ data: own, skipDuplicates: true });
  const { value } = await db.setting.findUniqueOrThrow({ where: { key: KEY_CHECK } });
  if (opensKeyCheck(secrets, value)) return;
  if (!mayReplace) throw new LineamentError('conflict', OTHER_KEY);
  await db.setting.update({ where: { key: KEY_CHECK }, data: own });
  log.warn(
    'The secret key has changed. Put the old one back, or enter tokens, warehouses, webhooks and the mail password again.',
  );
}

/** Why these processes may judge one catalog differently, if they may. */
export function disagreementAmong(members: readonly Member[]): string | null {
  const differIn = (key: keyof Member): boolean => new Set(members.map((member) => member[key])).size > 1;
  if (differIn('version')) return 'The consoles and workers run different releases of Lineament.';
  return differIn('policy') ? 'The consoles and workers were started with different --policy files.' : null;
}

/** True for one console in the life of a database, however many start together. */
export async function claimFirstStart(db: Db): Promise<boolean> {
  const data = { key: 'first-console', value: new Date().toISOString() };
  return (await db.setting.createMany({ data, skipDuplicates: true })).count === 1;
}
