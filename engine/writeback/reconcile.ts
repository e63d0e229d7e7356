import { type Change, isMet, kindOf } from './change';
import { type EntityView, isLive } from './entity-view';

export interface Numbered {
  id: number;
  change: Change;
}

/** The ids of the changes that a scanned catalog meets, or does not. It is silent on an asset that it lacks. */
export function idsWhere(isWantedMet: boolean, changes: readonly Numbered[], view: EntityView): number[] {
  return changes
    .filter(
      ({ change }) =>
        kindOf(change.fact).editsAnAsset &&
        isLive(view, change.fact.entity) &&
        isMet(change, view) === isWantedMet,
    )
    .map(({ id }) => id);
}
