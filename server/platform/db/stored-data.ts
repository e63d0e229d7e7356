import { existsSync } from 'node:fs';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Pool, PoolClient } from 'pg';
import { LineamentError } from '@/engine/base/errors';
import { explainFileError } from '@/server/platform/file-errors';
import { removingAfter } from '@/server/platform/temporary';
import { connect } from './connect';
import { copyDatabase } from './copy-database';
import { checkFolder, DATABASE_FOLDER } from './data-folder';
import { lockFolder, lockOn } from './folder-lock';
import { releaseIn } from './migrate';
import { type Release, refuseIfNewer } from './release';

/** Where a console keeps its data. */
export interface Store {
  home: string;
  databaseUrl?: string;
  secretKey?: string;
}

const COPY_PREFIX = 'reading-';

/**
 * Lets a command read a console's data, as it is and without migrating it. Only one process can open the embedded
 * database, so while a console has it the task gets a private copy. That takes the right to read the data folder,
 * and nothing of the console.
 */
export async function withStoredData<Result>(
  store: Store,
  task: (pool: Pool) => Promise<Result>,
): Promise<Result> {
  const { home, databaseUrl } = store;
  if (databaseUrl) return withPool(store, task);
  if (!existsSync(join(home, DATABASE_FOLDER))) throw holdsNothing(store);
  checkFolder(home);
  await removeAbandonedCopies(home).catch((error) => explainFileError(home, error));
  if (lockOn(home) !== 'held') return withPool(store, task);

  const folder = await mkdtemp(join(home, COPY_PREFIX)).catch((error) => explainFileError(home, error));
  return removingAfter(folder, async () => {
    lockFolder(folder);
    const copy = await mkdtemp(join(folder, 'home-'));
    await copyDatabase(join(home, DATABASE_FOLDER), join(copy, DATABASE_FOLDER)).catch((error) =>
      explainFileError(home, error),
    );
    return withPool({ home: copy }, task);
  });
}

/** The release that wrote the data, which must be one that this release can read. */
export async function requireRelease(client: PoolClient, store: Store): Promise<Release> {
  const release = await releaseIn(client);
  if (!release) throw holdsNothing(store);
  refuseIfNewer('This database', release);
  return release;
}

async function withPool<Result>(
  { home, databaseUrl }: Store,
  task: (pool: Pool) => Promise<Result>,
): Promise<Result> {
  const { pool, close } = await connect(home, databaseUrl, 'It has only just started, so try again.');
  try {
    return await task(pool);
  } finally {
    await close();
  }
}

/** A command that was killed could not remove its own. */
async function removeAbandonedCopies(home: string): Promise<void> {
  for (const name of await readdir(home)) {
    if (name.startsWith(COPY_PREFIX) && lockOn(join(home, name)) === 'stale')
      await rm(join(home, name), { recursive: true, force: true });
  }
}

function holdsNothing({ home, databaseUrl }: Store): LineamentError {
  return new LineamentError(
    'not-found',
    databaseUrl
      ? 'The Postgres at DATABASE_URL holds no data of Lineament.'
      : `${home} holds no database. Set LINEAMENT_HOME to the console's data folder.`,
  );
}
