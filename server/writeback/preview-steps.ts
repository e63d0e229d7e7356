import { unique } from '@/engine/base/collections';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { isMet } from '@/engine/writeback/change';
import { type PreviewedStep, previewStep, urnsToPreview } from '@/engine/writeback/proposals/preview';
import type { Step } from '@/engine/writeback/proposals/step';
import type { Caller } from '@/server/core/caller';
import { askGraph } from '@/server/core/graph/explore';
import { openTarget } from './open-target';

export async function namesOf(
  caller: Caller,
  catalogId: string,
  urns: string[],
): Promise<Map<string, string>> {
  if (urns.length === 0) return new Map();
  return askGraph(caller, catalogId, 'names', urns);
}

/** Sets steps against the catalog as it is now, in one batch of reads, with names in place of URNs. */
export async function previewSteps(
  caller: Caller,
  catalogId: string,
  steps: Step[],
): Promise<PreviewedStep[]> {
  const target = await openTarget(caller, catalogId);
  const view = await target.read(steps.flatMap(urnsToPreview));
  const previews = steps.map((step) => previewStep(step, { view, ...target.traits }));
  const due = previews.flatMap(({ changes }) => changes).filter((change) => !isMet(change, view));
  const missing = await target.missingPrivileges?.(due, view);
  const shown = unique(previews.flatMap(({ before, after }) => [...before, ...after]));
  const names = await namesOf(caller, catalogId, shown.filter(entityTypeOf));
  const nameOf = (entry: string): string => names.get(entry) ?? entry;
  return previews.map((step) => ({
    ...step,
    missingPrivileges: unique(step.changes.flatMap((change) => missing?.get(change) ?? [])),
    before: step.before.map(nameOf),
    after: step.after.map(nameOf),
  }));
}
