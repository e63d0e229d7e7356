import { isPresent } from '@/engine/base/collections';
import { pathsThrough } from '@/engine/catalog/graph/walk';
import type { Catalog, Vertex } from '@/engine/catalog/types';
import { type Drift, isGone } from './find-drifts';
import type { Impact } from './impact';
import { tablePath } from './readers';
import type { DriftFamily } from './root-causes';

export function placeOfDrift(drift: Drift): Vertex {
  return 'column' in drift ? drift.column : drift.asset;
}

/** From the drift to each reader, and on along `trail` to everything affected. */
export function proofOf(
  family: DriftFamily,
  { readers, trail, affected }: Impact,
  catalog: Catalog,
): Vertex[][] {
  const leadIns = new Map(readers.map(({ path }) => [path.at(-1), path]));
  const paths = [
    ...pathsWithin(family, catalog),
    // A column that is gone has no edge, so the way to its readers is that of their tables.
    ...readers.filter(({ place, path }) => path.at(-1) !== place).map(({ path }) => path),
    ...pathsThrough(trail, affected).map((path) => [...(leadIns.get(path[0])?.slice(0, -1) ?? []), ...path]),
    ...readers.map(({ path }) => path),
    [placeOfDrift(family[0])],
  ];
  return withoutRepeats(paths);
}

/** The table-level lineage between tables that lost a column together. */
function pathsWithin(family: DriftFamily, catalog: Catalog): Vertex[][] {
  const tables = new Set(family.map(({ asset }) => asset));
  return family.filter(isGone).flatMap(({ asset, former }) =>
    former.readers
      .map((reader) => catalog.byUrn.get(reader.asset))
      .map((reader) => (reader && tables.has(reader) ? tablePath(asset, reader, catalog) : null))
      .filter(isPresent),
  );
}

/** Keeps the paths that add a place or a hop. */
function withoutRepeats(paths: readonly Vertex[][]): Vertex[][] {
  const sourcesOf = new Map<Vertex, Set<Vertex | undefined>>();
  return paths.filter((path) => {
    let isNew = false;
    for (const [at, place] of path.entries()) {
      const sources = sourcesOf.get(place);
      isNew ||= !sources || (at > 0 && !sources.has(path[at - 1]));
      sourcesOf.set(place, (sources ?? new Set<Vertex | undefined>()).add(path[at - 1]));
    }
    return isNew;
  });
}
