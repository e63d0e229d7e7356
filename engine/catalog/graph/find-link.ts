import { countVertices, numberOf } from '@/engine/catalog/by-id';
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

/** Tells whether each hop of a path is a link. Paths along one chain share their hops, and each is looked up once. */
export function createPathChecker(catalog: Catalog): (path: readonly Vertex[]) => boolean {
  const provenInto: Vertex[] = new Array(countVertices(catalog));
  const isLinked = (from: Vertex, to: Vertex): boolean => {
    const number = numberOf(catalog, to);
    if (provenInto[number] === from) return true;
    const link = findLink(catalog, from, to);
    if (link) provenInto[number] = from;
    return link !== undefined;
  };
  return (path) =>
    path.length > 0 && path.every((to, at) => at === 0 || isLinked(path[at - 1] as Vertex, to));
}
