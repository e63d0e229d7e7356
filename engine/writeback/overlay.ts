import { uniqueBy } from '@/engine/base/collections';
import { applyPatch } from '@/engine/catalog/aspects/patch';
import { applyRecord } from '@/engine/catalog/aspects/records';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import type { Change } from './change';
import { type Entity, type EntityAspect, type EntityView, isLive } from './entity-view';
import { editsAnAsset, type Numbered } from './reconcile';
import { type ChangeRecord, recordsOf } from './records';
import { isMet } from './state';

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
    // A newer export may lack the asset, and a label must not bring it back.
    if (editsAnAsset(change) && !view.has(change.fact.entity)) continue;
    // A result outlives the undo of its assertion.
    if (change.fact.kind === 'contract-result' && !isLive(view, change.fact.entity)) continue;
    // A deprecation is written whole, and would replace a note that a person has written since.
    if (change.fact.kind === 'deprecation' && isMet(change, view)) continue;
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

/** A change as whole aspects, for an API that takes no patches. */
export function asWholeAspects(change: Change, source: EntityView, time: number): ChangeRecord[] {
  const { view, records } = layOver(source, [{ id: 0, change, time }]);
  return uniqueBy(records, ({ aspectName }) => aspectName).map(({ entityType, entityUrn, aspectName }) => ({
    ...{ entityType, entityUrn, aspectName, changeType: 'UPSERT' },
    aspect: { json: view.get(entityUrn)?.[aspectName as EntityAspect] },
  }));
}

export function layOverStore(store: AspectStore, changes: readonly LocalChange[]): void {
  if (changes.length === 0) return;
  for (const record of layOver(store.entities, changes).records) applyRecord(store, record);
}

/** Leaves out each definition that no change uses, as after an undo. */
export function withoutUnusedDefinitions(changes: readonly LocalChange[]): LocalChange[] {
  const used = new Set(
    changes.map(
      ({ change: { fact } }) =>
        (fact.kind === 'label' && fact.label) || (fact.kind === 'property' && fact.property),
    ),
  );
  return changes.filter(
    ({ change: { fact } }) => !fact.kind.endsWith('-definition') || used.has(fact.entity),
  );
}
