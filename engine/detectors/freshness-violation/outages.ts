import { memoize } from '@/engine/base/collections';
import { pathTo, type Trail, walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Staleness } from './verdicts';

/** A stale table with no stale source, and the stale tables that wait for it. */
export interface Outage {
  root: Staleness;
  below: Staleness[];
  /** From the root, through every table below. */
  paths: Asset[][];
}

/** For a stale source, its nearest stale readers, each with the assets on the way down to it. */
type StaleReaders = (source: Staleness) => Map<Staleness, Asset[]>;

export function findOutages(catalog: Catalog, stale: readonly Staleness[]): Outage[] {
  const waitsFor = findWaits(catalog, stale);
  const waiting = new Set(stale.flatMap((source) => [...waitsFor(source).keys()]));
  // Tables in a cycle all wait for each other, and there the one that stopped first leads.
  const candidates = stale.toSorted(
    (a, b) => Number(waiting.has(a)) - Number(waiting.has(b)) || a.changedAt - b.changedAt,
  );
  // A sweep in reverse drops a leader that only lies below a cycle.
  const leaders = [...sweep(candidates, waitsFor).keys()];
  const roots = [...sweep(leaders.reverse(), waitsFor).keys()].reverse();

  return [...sweep(roots, waitsFor)].map(([root, trail]) => {
    const [, ...below] = trail.keys();
    const parents = new Set(trail.values());
    const stepsTo = (reader: Staleness): Asset[] => waitsFor(trail.get(reader) ?? root).get(reader) ?? [];
    const paths = below
      .filter((member) => !parents.has(member))
      .map((end) => [root.asset, ...pathTo(trail, end).slice(1).flatMap(stepsTo)]);
    return { root, below, paths };
  });
}

/**
 * Walks down from each start that no earlier walk has reached. A walk ends at the first table that an earlier one
 * has, or else 500 stopped sources of one hub would each list the whole warehouse.
 */
function sweep(starts: readonly Staleness[], waitsFor: StaleReaders): Map<Staleness, Trail<Staleness>> {
  const reached = new Set<Staleness>();
  const trails = new Map<Staleness, Trail<Staleness>>();
  for (const start of starts) {
    if (reached.has(start)) continue;
    const trail = walk([start], (source) => (reached.has(source) ? [] : waitsFor(source).keys()));
    for (const member of trail.keys()) reached.add(member);
    trails.set(start, trail);
  }
  return trails;
}

/** Jobs, views and tables with no timestamp may lie between a source and its reader. */
function findWaits(catalog: Catalog, stale: readonly Staleness[]): StaleReaders {
  const stalenessOf = new Map(stale.map((staleness) => [staleness.asset, staleness]));
  const downstream = walk(stalenessOf.keys(), (asset) => catalog.readersOf(asset));
  const waitsFor: StaleReaders = memoize(() => new Map());

  for (const reader of stale) {
    // A table that has loaded in time shows that the pipeline runs that far, so the fault lies below it.
    const holdsBack = (asset: Asset): boolean =>
      stalenessOf.has(asset) ||
      (downstream.has(asset) && reader.judgedAt - (asset.lastChange?.at ?? 0) > reader.sla.limit);
    const trail = walk([reader.asset], (asset) =>
      asset !== reader.asset && stalenessOf.has(asset) ? [] : catalog.sourcesOf(asset).filter(holdsBack),
    );
    for (const asset of trail.keys()) {
      const source = stalenessOf.get(asset);
      if (source && source !== reader) waitsFor(source).set(reader, pathTo(trail, asset).reverse().slice(1));
    }
  }
  return waitsFor;
}
