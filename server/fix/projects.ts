import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { LineamentError } from '@/engine/base/errors';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller, Services } from '@/server/core/caller';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { asJson } from '@/server/platform/db/storable';
import { PACKAGE_ROOT } from '@/server/platform/package-root';
import {
  type DbtSettings,
  dbtSettingsSchema,
  readConfig,
  readManifest,
} from '@/server/sources/dbt/read-project';

export interface RegisteredProject extends DbtSettings {
  /** The demo's own, which lies in Lineament's folder and so takes no branch. */
  isBuiltIn: boolean;
}

const DEMO = join(PACKAGE_ROOT, 'demo');

export async function projectOf({ db }: Services, catalogId: string): Promise<RegisteredProject | null> {
  const stored = await db.dbtProject.findUnique({ where: { catalogId } });
  if (stored) return { ...dbtSettingsSchema.parse(stored.settings), isBuiltIn: false };
  const { kind } = requireCatalog(await db.catalog.findUnique({ where: { id: catalogId } }));
  const manifest = join(DEMO, 'catalogs', 'faulty', 'dbt', 'manifest.json');
  return kind === 'demo' ? { folder: DEMO, profilesDir: DEMO, manifest, isBuiltIn: true } : null;
}

/** Null forgets the project. Its files are only ever read. */
export async function registerProject(
  caller: Caller,
  { catalogId, project }: { catalogId: string; project: Omit<DbtSettings, 'manifest'> | null },
): Promise<void> {
  const settings = project && (await checked(project));
  await changeCatalog(caller, catalogId, async (tx) => {
    await tx.dbtProject.deleteMany({ where: { catalogId } });
    if (settings) await tx.dbtProject.create({ data: { catalogId, settings: asJson(settings) } });
    const summary = settings ? `Registered the dbt project in ${settings.folder}` : 'Removed the dbt project';
    return { action: 'connection', summary };
  });
}

async function checked({ folder, profilesDir }: DbtSettings): Promise<DbtSettings> {
  const relative = [folder, profilesDir].find((path) => path && !isAbsolute(path));
  if (relative)
    throw new LineamentError('bad-input', `Give the whole path of ${relative}, on the console's machine.`);
  if (profilesDir && !existsSync(join(profilesDir, 'profiles.yml')))
    throw new LineamentError('bad-input', `${profilesDir} has no profiles.yml.`);
  const settings = { folder: resolve(folder), profilesDir: profilesDir || null };
  await readManifest(settings, await readConfig(settings.folder));
  return settings;
}
