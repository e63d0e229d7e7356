import { memoizeWeakly } from '@/engine/base/collections';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Dependency } from '@/engine/catalog/types';

/** Every asset, after those whose columns it reads, and those that `also` says it does. A cycle is cut once, and what it feeds still follows it. */
export function upstreamFirst({ assets, edges }: Catalog, also: readonly Dependency[] = []): Asset[] {
  const waiting: Asset[][] = assets.map(() => []);
  for (const { from, to } of edges) {
    const sources = waiting[assetOf(to).id];
    if (sources && sources.at(-1) !== from.asset) sources.push(from.asset);
  }
  for (const { from, to } of also) waiting[to.id]?.push(from);

  const ordered: Asset[] = [];
  const isMet = new Uint8Array(assets.length);
  const stack: Asset[] = [];
  const enter = (asset: Asset): void => {
    if (!isMet[asset.id]) stack.push(asset);
    isMet[asset.id] = 1;
  };
  for (const start of assets) {
    enter(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const source = waiting[top.id]?.pop();
      if (source) enter(source);
      else ordered.push(...stack.splice(-1));
    }
  }
  return ordered;
}

/** The same order, counting lineage between whole assets too. */
export const inDependencyOrder = memoizeWeakly((catalog: Catalog): readonly Asset[] =>
  upstreamFirst(catalog, catalog.dependencies),
);
