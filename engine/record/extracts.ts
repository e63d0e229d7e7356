import { memoize } from '@/engine/base/collections';
import { mention } from '@/engine/catalog/asset-summary';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { carriesValues } from '@/engine/catalog/graph/trace';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { isAggregate, isStatistic } from '@/engine/privacy/aggregates';
import type { Classifier } from '@/engine/privacy/classify';
import type { RegisterEntry } from '@/engine/privacy/register';

/**
 * The columns that take personal data row by row into a table where the classifier sees nobody, as an extract of
 * notes or diagnoses with no key is. Dropping the key does not make them anonymous.
 */
export function keylessCopiesOf(
  catalog: Catalog,
  classifier: Classifier,
  entries: readonly RegisterEntry[],
): RegisterEntry[] {
  const isTotals = memoize((asset: Asset) => isAggregate(catalog, asset, classifier));
  const found = new Map(entries.map((entry) => [entry.column, entry]));
  for (const [column, entry] of found)
    for (const edge of catalog.edgesOutOf(column)) {
      const { to } = edge;
      if (!isColumn(to) || found.has(to) || !carriesValues(edge) || to.asset.presence !== 'live') continue;
      if (classifier.classOf(to) || classifier.isDeclined(to) || classifier.peopleTables.has(to.asset))
        continue;
      const isKept = isCopy(catalog, edge) || classifier.formAfter(edge, to, entry.category) !== null;
      if (isKept && !isStatistic(catalog, to) && !isTotals(to.asset))
        found.set(to, {
          ...entry,
          column: to,
          evidence: () => `It is made from ${column.name} in ${mention(column.asset)}`,
        });
    }
  return [...found.values()].slice(entries.length);
}
