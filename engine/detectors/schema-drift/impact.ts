import { unique, uniqueBy } from '@/engine/base/collections';
import { isConsumer } from '@/engine/catalog/graph/reach';
import { traceDownstream } from '@/engine/catalog/graph/trace';
import type { Trail } from '@/engine/catalog/graph/walk';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import type { Reader, ReaderFinder } from './readers';
import type { DriftFamily } from './root-causes';

export interface Impact {
  /** What reads a drifted column directly. */
  readers: Reader[];
  /** The readers, and all that depends on them. `trail` leads to each. */
  affected: Vertex[];
  trail: Trail<Vertex>;
  consumers: Asset[];
  /** They read a table on the way, and no lineage says which of its columns. */
  unconfirmed: Asset[];
}

export function impactOf(family: DriftFamily, finder: ReaderFinder, catalog: Catalog): Impact {
  const readers = uniqueBy(family.flatMap(finder.readersOf), ({ place }) => place);
  // A walk starts at a follower's reader only if the root's does not get there, so that paths stay whole.
  const nearest = finder.readersOf(family[0]).map(({ place }) => place);
  const fromRoot = traceDownstream(catalog, nearest);
  const farther = readers.map(({ place }) => place).filter((place) => !fromRoot.has(place));
  const trail = farther.length === 0 ? fromRoot : traceDownstream(catalog, [...nearest, ...farther]);

  const affected = [...trail.keys()].filter((place) => assetOf(place).presence === 'live');
  const tables = unique([...family, ...affected.filter(isColumn)].map(({ asset }) => asset));
  const confirmed = new Set([
    ...tables,
    ...[...affected, ...readers.flatMap(({ path }) => path)].map(assetOf),
  ]);
  return {
    readers,
    affected,
    trail,
    consumers: unique(affected.map(assetOf)).filter(isConsumer),
    unconfirmed: unique(tables.flatMap(finder.untracedReadersOf)).filter((reader) => !confirmed.has(reader)),
  };
}
