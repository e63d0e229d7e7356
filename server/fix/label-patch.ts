import { join } from 'node:path';
import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import { type LabelPlan, tagsOn } from '@/engine/dbt-fix/labels/plan-labels';
import { hunksOf, patchOf } from '@/engine/dbt-fix/patch';
import type { Change, FactOf } from '@/engine/writeback/change';
import type { Caller, InCatalog } from '@/server/core/caller';
import { askGraph } from '@/server/core/graph/explore';
import { readManifest } from '@/server/sources/dbt/read-project';
import { changeOf } from '@/server/writeback/start-approval';
import { inProjectCopy, put } from './build-fix';
import type { FileDiff } from './get-fix';
import { projectOf, type RegisteredProject } from './projects';
import { startDbt } from './run-dbt';

export interface LabelPatch extends Pick<LabelPlan, 'leftovers' | 'elsewhere'> {
  columns: number;
  files: FileDiff[];
  patch: string;
}

export type ParseResult = { hasPassed: true } | { hasPassed: false; reason: string };

/** The approved labels that the catalog's dbt project does not state yet. Null where no project is registered. */
export async function getLabelPatch(caller: Caller, { catalogId }: InCatalog): Promise<LabelPatch | null> {
  const project = await projectOf(caller, catalogId);
  if (!project) return null;
  const { edits, tagged, leftovers, elsewhere } = await planFor(caller, catalogId, project);
  const files = edits.map((edit) => ({ path: edit.path, purpose: edit.purpose, hunks: hunksOf(edit) }));
  return { columns: tagged.length, files, patch: patchOf(edits), leftovers, elsewhere };
}

/** Has dbt parse a patched copy of the project, and looks for each tag in the manifest that it writes. */
export async function checkLabelPatch(caller: Caller, { catalogId }: InCatalog): Promise<ParseResult> {
  const project = await projectOf(caller, catalogId);
  if (!project) throw new LineamentError('not-found', 'No dbt project is registered for this catalog.');
  const { edits, tagged } = await planFor(caller, catalogId, project);
  return inProjectCopy(project, async (run, config) => {
    for (const { path, after } of edits) await put(run.folder, path, after);
    const { code, cause } = await startDbt(['parse'], run);
    if (code !== 0) return { hasPassed: false, reason: cause };

    const manifest = join(run.output, 'manifest.json');
    const { nodes, sources } = await readManifest({ folder: run.folder, manifest }, config);
    const lost = tagged.filter(({ id, column, tags }) => {
      const held = tagsOn(nodes[id] ?? sources?.[id] ?? {}, column);
      return !tags.every((tag) => held.includes(tag));
    });
    const names = listOf(lost.map(({ id, column }) => `${id}.${column}`));
    return lost.length === 0
      ? { hasPassed: true }
      : { hasPassed: false, reason: `dbt does not see the tags of ${names}.` };
  });
}

async function planFor(caller: Caller, catalogId: string, settings: RegisteredProject): Promise<LabelPlan> {
  const writes = await caller.db.write.findMany({
    where: {
      approval: { catalogId },
      status: 'confirmed',
      change: { path: ['fact', 'kind'], equals: 'label' },
    },
    select: { change: true },
    orderBy: { id: 'asc' },
  });
  const changes = writes.map(changeOf) as Change<FactOf<'label'>>[];
  return askGraph(caller, catalogId, 'planLabels', { settings, changes });
}
