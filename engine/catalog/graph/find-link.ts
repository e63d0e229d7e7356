import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Catalog, Dependency, Edge, Vertex } from '@/engine/catalog/types';

/** The edge or table-level dependency that joins two places, if there is one. */
export function findLink(catalog: Catalog, from: Vertex, to: Vertex): Edge | Dependency | undefined {
  if (!isColumn(from))
    return !isColumn(to) && catalog.sourcesOf(to).includes(from) ? { from, to } : undefined;
  return (isColumn(to) ? catalog.edgesInto(to) : catalog.edgesIntoAsset(assetOf(to))).find(
    (edge) => edge.from === from,
  );
}

export function linksInto(catalog: Catalog, to: Vertex): readonly (Edge | Dependency)[] {
  return isColumn(to) ? catalog.edgesInto(to) : catalog.sourcesOf(to).map((from) => ({ from, to }));
}

export function linksOutOf(catalog: Catalog, from: Vertex): readonly (Edge | Dependency)[] {
  return isColumn(from) ? catalog.edgesOutOf(from) : catalog.readersOf(from).map((to) => ({ from, to }));
}

export function pathExists(catalog: Catalog, path: readonly Vertex[]): boolean {
  return path.length > 0 && path.every((to, at) => at === 0 || findLink(catalog, path[at - 1] as Vertex, to));
}
