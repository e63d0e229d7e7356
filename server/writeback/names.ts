import { type PreviewedStep, urnsShownBy } from '@/engine/writeback/proposals/preview';
import type { Caller } from '@/server/core/caller';
import { snapshotOf } from '@/server/core/graph/explore';

export async function namesOf(
  caller: Caller,
  catalogId: string,
  urns: string[],
): Promise<Map<string, string>> {
  return urns.length === 0
    ? new Map()
    : caller.graph.queries.names(await snapshotOf(caller, catalogId), urns);
}

/** Replaces the URNs that the steps show by names. */
export async function showNames(caller: Caller, catalogId: string, steps: PreviewedStep[]): Promise<void> {
  const names = await namesOf(caller, catalogId, urnsShownBy(steps));
  const named = (entries: string[]): string[] => entries.map((entry) => names.get(entry) ?? entry);
  for (const step of steps) Object.assign(step, { before: named(step.before), after: named(step.after) });
}
