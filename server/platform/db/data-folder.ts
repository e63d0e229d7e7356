import { join } from 'node:path';
import { LineamentError } from '@/engine/base/errors';
import { replaceFile } from '@/server/platform/disk';
import { explainFileError } from '@/server/platform/file-errors';
import { readText } from './folder-lock';
import { type Release, refuseIfNewer, releaseSchema, thisRelease } from './release';

export const DATABASE_FOLDER = 'postgres';
export const STAMP_FILE = 'release.json';

/** The major version of Postgres in PGlite. No other can open its files. */
export const EMBEDDED_POSTGRES = 19;

/** Reads two small files, since merely opening a database writes to it. */
export function checkFolder(home: string): void {
  const stamp = stampIn(home);
  if (stamp) refuseIfNewer(home, stamp);
  const major = Number.parseInt(readText(join(home, DATABASE_FOLDER, 'PG_VERSION')), 10);
  if (Number.isNaN(major) || major === EMBEDDED_POSTGRES) return;
  const remedy =
    major > EMBEDDED_POSTGRES
      ? 'It was written by a newer Lineament. Upgrade Lineament to open it.'
      : `Run \`lineament backup\` with the release that wrote it${stamp ? ` (${stamp.release})` : ''}, and \`lineament restore --replace\` with this one.`;
  throw new LineamentError(
    'conflict',
    `${home} holds files of Postgres ${major}, and this release has Postgres ${EMBEDDED_POSTGRES}. Nothing was changed. ${remedy}`,
  );
}

export async function stampFolder(home: string, release: Release = thisRelease()): Promise<void> {
  const path = join(home, STAMP_FILE);
  const text = `${JSON.stringify(release, null, 2)}\n`;
  if (readText(path) !== text)
    await replaceFile(path, [text]).catch((error) => explainFileError(path, error));
}

/** Without a readable one, the database's own record of its migrations decides. */
function stampIn(home: string): Release | null {
  try {
    return releaseSchema.parse(JSON.parse(readText(join(home, STAMP_FILE))));
  } catch {
    return null;
  }
}
