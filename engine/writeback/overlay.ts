import { applyPatch } from '@/engine/catalog/aspects/patch';
import { applyRecord } from '@/engine/catalog/aspects/records';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { isMet, kindOf } from './change';
import type { Entity, EntityView } from './entity-view';
import type { Numbered } from './reconcile';
import { type ChangeRecord, recordsOf } from './records';

/** A change that a catalog with no DataHub keeps, to lay over its source. */
export interface LocalChange extends Numbered {
  time: number;
}

/** The source's entities with the changes made, and the records that make them. The source stays as it is. */
export function layOver(
  source: EntityView,
  changes: readonly LocalChange[],
): { view: EntityView; records: ChangeRecord[] } {
  const view = new Map(source);
  const records: ChangeRecord[] = [];
  for (const { change, time } of changes) {
    const { fact } = change;
    // A newer export may lack the asset, and a label must not bring it back.
    if (kindOf(fact).editsAnAsset && !view.has(fact.entity)) continue;
    if (kindOf(fact).isObsolete?.(fact, view, isMet(change, view))) continue;
    for (const record of recordsOf(change, view, time)) {
      const { entityUrn, changeType, aspectName, aspect } = record;
      const entity: Record<string, unknown> = view.get(entityUrn) ?? {};
      if (changeType === 'CREATE' && entity[aspectName]) continue;
      const value = changeType === 'PATCH' ? applyPatch(entity[aspectName], aspect.json) : aspect.json;
      view.set(entityUrn, { ...entity, [aspectName]: value } as Entity);
      records.push(record);
    }
  }
  return { view, records };
}

export function layOverStore(store: AspectStore, changes: readonly LocalChange[]): void {
  if (changes.length === 0) return;
  for (const record of layOver(store.entities, changes).records) applyRecord(store, record);
}

/** Leaves out each definition that no change uses, as after an undo. */
export function withoutUnusedDefinitions(changes: readonly LocalChange[]): LocalChange[] {
  const used = new Set(changes.map(({ change: { fact } }) => kindOf(fact).definition?.(fact)));
  return changes.filter(({ change: { fact } }) => !kindOf(fact).isDefinition || used.has(fact.entity));
}
