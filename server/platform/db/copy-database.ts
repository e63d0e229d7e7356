import { constants } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rm, stat, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LineamentError } from '@/engine/base/errors';

// Copies Postgres's files while it writes to them, as a base backup does. The control file names the last checkpoint,
// and the log holds a whole image of every page that has changed since. So if the control file is read first, the log
// is copied last, and no checkpoint ends in between, replaying the log mends whatever was copied half way.
// https://www.postgresql.org/docs/current/continuous-archiving.html#BACKUP-LOWLEVEL-BASE-BACKUP

const CONTROL_FILE = join('global', 'pg_control');
const LOG_FOLDER = 'pg_wal';
const MAX_ROUNDS = 20;
/** A file that was written this recently may be written again without its time changing. */
const CLOCK_STEP_MS = 2_000;
/** Left free for the running database, which a full disk would stop. */
const SPARE_BYTES = 256 * 2 ** 20;

/** Leaves in `target` what a power cut would leave in `source` now. The running database does no work for it. */
export async function copyDatabase(source: string, target: string): Promise<void> {
  await mkdir(target, { mode: 0o700 });
  await requireSpace(source, target);
  const copied = new Map<string, string | null>();

  /** A later round copies only what has changed, so that it fits between two checkpoints. */
  async function copyFolder(folder: string): Promise<void> {
    await mkdir(join(target, folder), { recursive: true });
    const entries = (await readdir(join(source, folder), { withFileTypes: true }).catch(ignoreGone)) ?? [];
    const names = new Set(entries.map(({ name }) => name));
    for (const name of await readdir(join(target, folder)))
      if (!names.has(name)) await discard(join(folder, name));
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (path === LOG_FOLDER) continue;
      if (entry.isDirectory()) await copyFolder(path);
      else await copyIfChanged(path).catch((error) => ignoreGone(error) ?? discard(path));
    }
  }

  async function copyIfChanged(path: string): Promise<void> {
    const { ino, size, mtimeMs } = await stat(join(source, path));
    const version = Date.now() - mtimeMs > CLOCK_STEP_MS ? `${ino} ${size} ${mtimeMs}` : null;
    if (version !== null && copied.get(path) === version) return;
    await copyFile(join(source, path), join(target, path), constants.COPYFILE_FICLONE);
    copied.set(path, version);
  }

  function discard(path: string): Promise<void> {
    copied.delete(path);
    return rm(join(target, path), { recursive: true, force: true });
  }

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const control = await readFile(join(source, CONTROL_FILE));
    await copyFolder('');
    await copyFolder(LOG_FOLDER);
    if (control.equals(await readFile(join(source, CONTROL_FILE))))
      return writeFile(join(target, CONTROL_FILE), control);
  }
  throw new LineamentError(
    'conflict',
    'The console saves scans faster than its data can be copied. Try again when it is quieter, or stop it first.',
  );
}

async function requireSpace(source: string, target: string): Promise<void> {
  let needed = SPARE_BYTES;
  for (const path of await readdir(source, { recursive: true }))
    needed += (await stat(join(source, path)).catch(ignoreGone))?.size ?? 0;
  const { bavail, bsize } = await statfs(target);
  if (bavail * bsize >= needed) return;
  throw new LineamentError(
    'unavailable',
    `While the console runs, its data is read from a copy, which needs ${Math.ceil(needed / 2 ** 20)} MB free beside ${source}. Make room, or stop the console first.`,
  );
}

/** Postgres deletes files as it goes, and its log says so. */
function ignoreGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
