import { readFile, stat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import type { ProjectManifest } from '@/engine/catalog/dbt/project-manifest';
import { isSeedFile, type SeedColumn, seedColumnsOf } from '@/engine/catalog/dbt/seed';
import { pathOf } from '@/engine/catalog/dbt/sites/build-site';
import { projectOf } from './project-folder';

/** A manifest says nothing of a seed's columns. Those of a file count only if it is the one that dbt saw. */
export async function readSeeds(manifest: ProjectManifest, path: string): Promise<Map<string, SeedColumn[]>> {
  const seeds = new Map<string, SeedColumn[]>();
  const project = projectOf(dirname(path));
  for (const [id, seed] of Object.entries(manifest.nodes)) {
    const file = pathOf(seed);
    if (seed.resource_type !== 'seed' || !/\.csv$/i.test(file) || isAbsolute(file) || file.includes('../'))
      continue;
    // With no checksum to tell, only the project that holds the manifest is sure to be the same.
    const others = seed.checksum?.name === 'path' ? [] : [seed.root_path, process.cwd()];
    for (const folder of [project, ...others]) {
      const csv = folder ? await readIfFile(join(folder, file)) : null;
      if (csv === null || !isSeedFile(seed, csv)) continue;
      seeds.set(id, seedColumnsOf(seed, csv));
      break;
    }
  }
  return seeds;
}

async function readIfFile(path: string): Promise<string | null> {
  const stats = await stat(path).catch(() => null);
  return stats?.isFile() ? readFile(path, 'utf8').catch(() => null) : null;
}
