import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { type LabelOrder, type LabelPlan, planLabels } from '@/engine/dbt-fix/labels/plan-labels';
import type { TagPlace } from '@/engine/dbt-fix/labels/tag-columns';
import {
  type DbtSettings,
  manifestPathOf,
  readCode,
  readConfig,
  readManifest,
} from '@/server/sources/dbt/read-project';
import type { LoadedSnapshot } from './loaded-snapshot';

const versionSchema = z.object({ metadata: z.object({ dbt_version: z.string().nullish() }) });

export async function planLabelsInProject(
  { catalog }: LoadedSnapshot,
  { settings, changes }: { settings: DbtSettings; changes: LabelOrder['changes'] },
): Promise<LabelPlan> {
  const config = await readConfig(settings.folder);
  const manifest = await readManifest(settings, config);
  const project = { name: config.name, manifest, files: await readCode(settings.folder, config) };
  return planLabels({ catalog, project, changes, place: await tagPlaceOf(manifestPathOf(settings, config)) });
}

async function tagPlaceOf(manifest: string): Promise<TagPlace> {
  const { metadata } = versionSchema.parse(JSON.parse((await readFile(manifest, 'utf8')).trim()));
  return /^1\.\d\./.test(metadata.dbt_version ?? '') ? 'column' : 'config';
}
