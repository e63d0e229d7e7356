import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { inDependencyOrder } from './upstream-first';

/** Every asset that lies on a cycle with another, and perhaps some near it. For the rest, no walk need look for one. */
export function assetsNearCycles(catalog: Catalog): Set<Asset> {
  const ordered = inDependencyOrder(catalog);
  const positions = new Int32Array(ordered.length);
  for (const [at, { id }] of ordered.entries()) positions[id] = at;

  // A cycle must step back in that order, over or from each of its members.
  const steppedBackFrom = new Int32Array(ordered.length).fill(-1);
  for (const links of [catalog.edges, catalog.dependencies]) {
    for (const link of links) {
      const from = positions[assetOf(link.from).id] as number;
      const to = positions[assetOf(link.to).id] as number;
      if (from > to) steppedBackFrom[to] = Math.max(from, steppedBackFrom[to] as number);
    }
  }
  const near = new Set<Asset>();
  let until = -1;
  for (const [at, asset] of ordered.entries()) {
    until = Math.max(until, steppedBackFrom[at] as number);
    if (at <= until) near.add(asset);
  }
  return near;
}
