import type { Asset, Catalog } from '@/engine/catalog/types';
import { pathTo, walk } from '@/engine/graph/walk';
import { append } from '@/engine/util/collections';
import type { Staleness } from './verdicts';

/** A stale table with no stale source, and the stale tables that wait for it. */
export interface Outage {
  root: Staleness;
  below: Staleness[];
  /** From the root, through every table below. */
  paths: Asset[][];
}

interface Wait {
  reader: Staleness;
  /** From the source's first reader down to this one. */
  steps: Asset[];
}

export function findOutages(catalog: Catalog, stale: readonly Staleness[]): Outage[] {
  const waits = findWaits(catalog, stale);
  const waiting = new Set([...waits.values()].flat().map(({ reader }) => reader));
  // Tables in a cycle all wait for each other, and there the one that stopped first leads.
  const candidates = stale.toSorted(
    (a, b) => Number(waiting.has(a)) - Number(waiting.has(b)) || a.changedAt - b.changedAt,
  );

  const readersOf = (source: Staleness): Staleness[] => (waits.get(source) ?? []).map(({ reader }) => reader);
  const covered = new Set<Staleness>();
  const outages = new Map<Staleness, Outage>();
  for (const root of candidates) {
    if (covered.has(root)) continue;
    const trail = walk([root], readersOf);
    const [, ...below] = trail.keys();
    for (const member of below) {
      covered.add(member);
      outages.delete(member);
    }
    const parents = new Set(trail.values());
    const stepsTo = (reader: Staleness): Asset[] =>
      waits.get(trail.get(reader) ?? root)?.find((wait) => wait.reader === reader)?.steps ?? [];
    const paths = below
      .filter((member) => !parents.has(member))
      .map((end) => [root.asset, ...pathTo(trail, end).slice(1).flatMap(stepsTo)]);
    outages.set(root, { root, below, paths });
  }
  return [...outages.values()];
}

/** By stale source, its nearest stale readers. Jobs, views and tables with no timestamp may lie between. */
function findWaits(catalog: Catalog, stale: readonly Staleness[]): Map<Staleness, Wait[]> {
  const stalenessOf = new Map(stale.map((staleness) => [staleness.asset, staleness]));
  const downstream = walk(stalenessOf.keys(), (asset) => catalog.readersOf(asset).map(({ to }) => to));
  const waits = new Map<Staleness, Wait[]>();

  for (const reader of stale) {
    // A table that has loaded in time shows that the pipeline runs that far, so the fault lies below it.
    const holdsBack = (asset: Asset): boolean =>
      stalenessOf.has(asset) ||
      (downstream.has(asset) && reader.judgedAt - (asset.lastChange?.at ?? 0) > reader.sla.limit);
    const trail = walk([reader.asset], (asset) =>
      asset !== reader.asset && stalenessOf.has(asset)
        ? []
        : catalog
            .sourcesOf(asset)
            .map(({ from }) => from)
            .filter(holdsBack),
    );
    for (const asset of trail.keys()) {
      const source = stalenessOf.get(asset);
      if (source && source !== reader)
        append(waits, source, { reader, steps: pathTo(trail, asset).reverse().slice(1) });
    }
  }
  return waits;
}
