import { existsSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { pick } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { connect, unusable } from '@/server/platform/db/connect';
import { DATABASE_FOLDER, STAMP_FILE, stampFolder } from '@/server/platform/db/data-folder';
import { lockFolder } from '@/server/platform/db/folder-lock';
import { applyMigrations, inTransaction, lockSchema } from '@/server/platform/db/migrate';
import type { Store } from '@/server/platform/db/stored-data';
import { createFile, createPrivateFolder, syncFolder } from '@/server/platform/disk';
import { KEY_FILE, readKeyFile } from '@/server/platform/secrets';
import { removingAfter } from '@/server/platform/temporary';
import { openBackup, refusal } from './backup-file';
import { isKeyOf, keyOf } from './key';
import { loadTables, tablesIn } from './tables';

export interface Restored {
  createdAt: string;
  rows: Record<string, number>;
  key: 'restored' | 'matches' | 'missing';
  /** The folder that holds what was replaced. */
  movedTo: string | null;
}

type Backup = Awaited<ReturnType<typeof openBackup>> & { path: string };

/** Postgres's classes of error for a value or a row that does not fit. */
const BAD_ROW = /^2[23]/;

/** Nothing is touched until the whole backup has been loaded, and nothing is ever deleted. */
export async function restore(
  store: Store,
  path: string,
  { replace = false }: { replace?: boolean },
): Promise<Restored> {
  const { home, databaseUrl } = store;
  const backup = { path, ...(await openBackup(path)) };
  const { createdAt, secretKey } = backup.header;
  createPrivateFolder(home);
  const unlock = lockFolder(home, 'Stop it before you restore.');
  try {
    if (!databaseUrl && !replace && existsSync(join(home, DATABASE_FOLDER))) {
      throw new LineamentError(
        'conflict',
        `${home} holds a database already. Pass --replace to move it aside, or set LINEAMENT_HOME to another folder.`,
      );
    }
    const draft = mkdtempSync(join(home, 'restoring-'));
    return await removingAfter(draft, async () => {
      const { rows, isKeyHere } = await load({ ...store, home: draft }, backup, keyOf(store));
      // LINEAMENT_SECRET_KEY would win over a file, but the file is there for when it is unset.
      const bringsKey = secretKey !== undefined && !isKeyHere;
      if (bringsKey) createFile(join(draft, KEY_FILE), secretKey);
      if (!databaseUrl) await stampFolder(draft, pick(backup.header, ['release', 'migrations']));
      const key = isKeyHere ? 'matches' : bringsKey && !store.secretKey ? 'restored' : 'missing';
      return { createdAt, rows, key, movedTo: swapIn(draft, home) };
    });
  } finally {
    unlock();
  }
}

/** Makes the tables as the backup's release had them. The next start migrates them from there. */
async function load(
  store: Store,
  { path, header, entries }: Backup,
  key: string | undefined,
): Promise<{ rows: Restored['rows']; isKeyHere: boolean }> {
  if (header.migrations.length === 0) throw refusal(path);
  const { pool, isEmbedded, close } = await connect(store.home, store.databaseUrl);
  try {
    return await inTransaction(pool, async (client) => {
      await lockSchema(client);
      if ((await tablesIn(client)).length > 0) {
        throw new LineamentError(
          'conflict',
          'The Postgres at DATABASE_URL holds tables already, and is never replaced. Restore into a new, empty database.',
        );
      }
      await applyMigrations(client, header.migrations);
      const rows = await loadTables(client, entries);
      if (!rows) throw refusal(path);
      return { rows, isKeyHere: await isKeyOf(client, store, key) };
    });
  } catch (error) {
    if (error instanceof pg.DatabaseError && BAD_ROW.test(error.code ?? '')) throw refusal(path);
    throw isEmbedded ? error : unusable(error);
  } finally {
    await close();
  }
}

/** Synchronous, so that no signal is heard half way. Returns where it put what was in the way, if anything was. */
function swapIn(draft: string, home: string): string | null {
  const names = [DATABASE_FOLDER, STAMP_FILE, KEY_FILE].filter((name) => existsSync(join(draft, name)));
  const inTheWay = names.filter((name) => existsSync(join(home, name)));
  const aside = join(home, `replaced-${new Date().toISOString().replace(/[:.]/g, '-')}`);
  if (inTheWay.length > 0) {
    createPrivateFolder(aside);
    // What is moved aside stays a whole data folder, with its key. The copy is first, since it needs space.
    const key = readKeyFile(home);
    if (key) createFile(join(aside, KEY_FILE), key);
    for (const name of inTheWay) renameSync(join(home, name), join(aside, name));
    syncFolder(aside);
  }
  for (const name of names) renameSync(join(draft, name), join(home, name));
  syncFolder(home);
  return inTheWay.length > 0 ? aside : null;
}
