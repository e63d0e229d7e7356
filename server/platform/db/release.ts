import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { version } from '@/package.json';
import { PACKAGE_ROOT } from '@/server/platform/package-root';

export const MIGRATIONS = join(PACKAGE_ROOT, 'prisma', 'migrations');

/** What last wrote a data folder, a database or a backup. Every later release must keep these two fields. */
export const releaseSchema = z.object({ release: z.string(), migrations: z.array(z.string()) });

export type Release = z.output<typeof releaseSchema>;

export function thisRelease(): Release {
  const folders = readdirSync(MIGRATIONS, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return { release: version, migrations: folders.map(({ name }) => name).sort() };
}

/** A patch release that adds no migration changes no stored data, so one can go back from it. */
export function refuseIfNewer(subject: string, { release, migrations }: Release): void {
  const known = thisRelease().migrations;
  const minorOf = (name: string): string => name.split('.', 2).join('.');
  const isLater = minorOf(release).localeCompare(minorOf(version), 'en', { numeric: true }) > 0;
  if (!isLater && migrations.every((name) => known.includes(name))) return;
  const which = release === version ? '' : ` (${release})`;
  throw new LineamentError(
    'conflict',
    `${subject} was written by a newer Lineament${which}, and this is ${version}. Nothing was changed. Upgrade Lineament to open it.`,
  );
}
