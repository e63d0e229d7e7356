import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { type Trail, walk } from './walk';

/** A column flows along its edges. A whole asset flows into everything that reads it. */
export function traceDownstream(catalog: Catalog, starts: Iterable<Vertex>): Trail<Vertex> {
  return walk(starts, (vertex) => stepDownstream(catalog, vertex));
}

export function stepDownstream(catalog: Catalog, vertex: Vertex): Vertex[] {
  return (isColumn(vertex) ? catalog.edgesOutOf(vertex) : catalog.readersOf(vertex)).map(({ to }) => to);
}

export function traceUpstream(catalog: Catalog, starts: Iterable<Vertex>): Trail<Vertex> {
  return walk(starts, (vertex) =>
    (isColumn(vertex) ? catalog.edgesInto(vertex) : catalog.sourcesOf(vertex)).map(({ from }) => from),
  );
}

/** The live assets that depend on any of these places, at any distance. */
export function dependentsOf(catalog: Catalog, places: readonly Vertex[]): Asset[] {
  const dependents = new Set<Asset>();
  for (const vertex of traceDownstream(catalog, places).keys()) dependents.add(assetOf(vertex));
  for (const place of places) dependents.delete(assetOf(place));
  return [...dependents].filter(({ presence }) => presence === 'live');
}

/** Whether people or predictions see the asset's contents directly. */
export function isConsumer({ kind }: Asset): boolean {
  return kind === 'chart' || kind === 'dashboard' || kind === 'model' || kind === 'deployment';
}
