import type * as z from 'zod';
import type { placeSchema } from './summary-schemas';
import type { Asset, Column, Vertex } from './types';

/** How results name a column, or a whole asset. */
export type Place = z.output<typeof placeSchema>;

export function isColumn(vertex: Vertex): vertex is Column {
  return 'asset' in vertex;
}

export function assetOf(vertex: Vertex): Asset {
  return isColumn(vertex) ? vertex.asset : vertex;
}

export function placeOf(vertex: Vertex): Place {
  return isColumn(vertex)
    ? { asset: vertex.asset.urn, column: vertex.name }
    : { asset: vertex.urn, column: null };
}

/** A string that is equal exactly for equal places. */
export function placeKey({ asset, column }: Place): string {
  return column === null ? asset : `${asset}␟${column}`;
}

export function placeOfKey(key: string): Place {
  const at = key.indexOf('␟');
  return at === -1 ? { asset: key, column: null } : { asset: key.slice(0, at), column: key.slice(at + 1) };
}

export function hopKey(from: Place, to: Place): string {
  return `${placeKey(from)}␞${placeKey(to)}`;
}

/** Each step of a path, as a pair. */
export function hopsOf<Step>(path: readonly Step[]): [Step, Step][] {
  return path.slice(1).map((to, at) => [path[at] as Step, to]);
}
