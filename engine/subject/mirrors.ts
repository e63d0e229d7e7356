import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog } from '@/engine/catalog/types';

/** A table and its whole copies, nearest first. A filtered one would miss records, or hide that one is shared. */
export function findMirrors(catalog: Catalog, home: Asset): Asset[] {
  const copiesOf = (source: Asset): Asset[] =>
    catalog
      .readersOf(source)
      .flatMap((reader) => (reader.kind === 'job' ? catalog.readersOf(reader) : reader))
      .filter(
        (reader) =>
          (catalog.sqlFacts.get(reader) ?? []).every(({ rowSteps }) => rowSteps.length === 0) &&
          catalog.sourcesOf(reader).filter(({ kind }) => kind !== 'job').length <= 1,
      );
  return [...walk([home], copiesOf).keys()];
}
