import { isColumn } from '@/engine/catalog/place';
import type { Catalog, Edge, Vertex } from '@/engine/catalog/types';
import { type Trail, walk } from './walk';

/** A column flows along its edges. A whole asset flows into everything that reads it. */
export function traceDownstream(catalog: Catalog, starts: Iterable<Vertex>): Trail<Vertex> {
  return walk(starts, (vertex) => stepDownstream(catalog, vertex));
}

export function stepDownstream(catalog: Catalog, vertex: Vertex): readonly Vertex[] {
  if (!isColumn(vertex)) return catalog.readersOf(vertex);
  return catalog
    .edgesOutOf(vertex)
    .filter(carriesValues)
    .map(({ to }) => to);
}

/** An indirect edge picks rows. The column's values do not travel along it. */
export function carriesValues({ kind }: Edge): boolean {
  return kind !== 'indirect';
}

export function traceUpstream(catalog: Catalog, starts: Iterable<Vertex>): Trail<Vertex> {
  return walk(starts, (vertex) =>
    isColumn(vertex) ? catalog.edgesInto(vertex).map(({ from }) => from) : catalog.sourcesOf(vertex),
  );
}
