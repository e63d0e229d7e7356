import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { compareDerivations, type Verdict } from './compare-derivations';
import { readBy } from './definition';
import { type Deriver, deriverOf } from './derivation';
import type { Doubt } from './doubts';
import { featureColumnsOf } from './feature-columns';
import type { Pair } from './pairs';
import { type Side, sideOf } from './side';

export interface Skew extends Pair, Omit<Extract<Verdict, { kind: 'different' }>, 'kind'> {
  sides: [offline: Side, online: Side];
}

/** A pair's skew, why it cannot be told, or null where the two sides agree. */
export function judgePair(catalog: Catalog, pair: Pair): Skew | Doubt | null {
  const [offline, online] = [pair.offline, pair.online].map((feature) => onlyColumnOf(catalog, feature));
  if (!offline || !online) return 'no-column';
  const deriver = deriverOf(catalog);
  if (isCopyOf(deriver, online, offline)) return null;
  const sides: Skew['sides'] = [sideOf(deriver, offline), sideOf(deriver, online)];
  const verdict = compareDerivations(...sides);
  if (verdict.kind === 'different') return { ...pair, ...verdict, sides };
  return verdict.kind === 'unknown' ? verdict.doubt : null;
}

/** Most serving tables are loaded from the training one, and then there is nothing to compare. */
function isCopyOf(deriver: Deriver, copy: Column, original: Column): boolean {
  return walk([copy], (column) => {
    const origin = deriver.originOf(column);
    const isCopied =
      column !== original &&
      typeof origin !== 'string' &&
      origin.basis === 'copied' &&
      origin.term.kind === 'column';
    return isCopied ? readBy(origin, [origin.term]) : [];
  }).has(original);
}

/** A feature of several columns is computed from them in the feature store, where no lineage reaches. */
function onlyColumnOf(catalog: Catalog, feature: Asset): Column | undefined {
  const { tier, columns } = featureColumnsOf(catalog, feature);
  if (tier === 'dataset') return undefined;
  // A name may match in a table and in the one that it is built from. The later is what is served.
  const latest = tier === 'name' ? columns.filter((column) => !feedsAny(catalog, column, columns)) : columns;
  return latest.length === 1 ? latest[0] : undefined;
}

function feedsAny(catalog: Catalog, column: Column, others: readonly Column[]): boolean {
  return others.some((other) => other !== column && deriverOf(catalog).stepsOf(other).includes(column));
}
