import { compareText, groupBy, unique } from '@/engine/base/collections';
import { lengthOf } from '@/engine/catalog/long-paths';
import { type Affected, EFFECTS, type Effect } from './review';

/** When an asset feels a change, in the order that it is listed. An ephemeral model never fails itself. */
export const STAGES = ['first', 'ephemeral', 'downstream', 'unconfirmed'] as const;
export type Stage = (typeof STAGES)[number];

/** All that a change does to one table, chart or other asset. */
export interface AffectedAsset {
  urn: string;
  /** The worst of its places' effects. */
  effect: Effect;
  stage: Stage;
  owners: string[];
  /** The worst first, and then the direct ones. */
  places: [Affected, ...Affected[]];
}

/** One entry for each asset. Every list of what a change affects is in this order. */
export function listAffectedAssets(affected: readonly Affected[]): AffectedAsset[] {
  return [...groupBy(affected.toSorted(comparePlaces), ({ asset }) => asset)]
    .map(([urn, found]): AffectedAsset => {
      const places = found as AffectedAsset['places'];
      const owners = unique(places.flatMap((place) => place.owners));
      return { urn, effect: places[0].effect, stage: stageOf(places[0]), owners, places };
    })
    .sort(
      (a, b) =>
        STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage) ||
        comparePlaces(a.places[0], b.places[0]) ||
        compareText(a.urn, b.urn),
    );
}

function comparePlaces(a: Affected, b: Affected): number {
  return (
    EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect) ||
    Number(b.direct) - Number(a.direct) ||
    // One with a file to edit will fail in its turn, once those before it are mended.
    Number(b.location !== undefined) - Number(a.location !== undefined) ||
    lengthOf(a.path) - lengthOf(b.path)
  );
}

function stageOf({ effect, direct, isEphemeral }: Affected): Stage {
  if (effect === 'unconfirmed') return 'unconfirmed';
  if (isEphemeral) return 'ephemeral';
  return direct ? 'first' : 'downstream';
}

/** A silent break fails nothing, so it is only "hit". */
export function failsLoudly(assets: readonly AffectedAsset[]): boolean {
  return assets.every(({ effect }) => effect === 'hard-break');
}
