import type { Change, Fact } from './change';
import { type EntityView, isLive } from './entity-view';
import { isMet } from './state';

const EDITS_AN_ASSET: ReadonlySet<Fact['kind']> = new Set([
  'label',
  'owner',
  'property',
  'deprecation',
  'link',
]);

export function editsAnAsset({ fact }: Change): boolean {
  return EDITS_AN_ASSET.has(fact.kind);
}

export interface Numbered {
  id: number;
  change: Change;
}

/** The ids of the changes that a scanned catalog meets, or does not. It is silent on an asset that it lacks. */
export function idsWhere(isWantedMet: boolean, changes: readonly Numbered[], view: EntityView): number[] {
  return changes
    .filter(
      ({ change }) =>
        editsAnAsset(change) && isLive(view, change.fact.entity) && isMet(change, view) === isWantedMet,
    )
    .map(({ id }) => id);
}
