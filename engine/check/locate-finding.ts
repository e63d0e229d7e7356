import { lookupOf } from '@/engine/catalog/column-lookup';
import { hopsOf, type Place, placeKey } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Locator } from '@/engine/change/locator';
import type { Location } from '@/engine/change/review';
import type { Finding } from '@/engine/findings/finding';

/** The line to change. For a finding that the base has too, it is in a place that the pull request adds. */
export function locateFinding(
  finding: Finding,
  earlier: Finding | undefined,
  catalog: Catalog,
  locator: Locator,
): Location | undefined {
  const keyOf = (place: Place): string =>
    placeKey({ ...place, asset: catalog.byUrn.get(place.asset)?.urn ?? '' });
  const known = new Set(earlier?.affected.map(keyOf));
  const added = earlier ? finding.affected.filter((place) => !known.has(keyOf(place))) : [];
  const places = [
    ...added,
    { asset: finding.asset, column: finding.columns[0] ?? null },
    ...finding.affected,
  ];
  for (const place of places) {
    const asset = catalog.byUrn.get(place.asset);
    const location = asset && locator.asset(asset, wordsFor(place, asset, finding, catalog));
    if (location) return location;
  }
  return undefined;
}

/** Code does not name a column that comes through a star, nor its own table. It does name what it reads. */
function wordsFor({ column }: Place, asset: Asset, { proof }: Finding, catalog: Catalog): string[] {
  const own = column === null ? undefined : lookupOf(asset).find(column);
  const isStarred = catalog.sqlFacts
    .get(asset)
    ?.some(({ outputs }) =>
      outputs.some((output) => output.column === own && output.arrives === 'through-star'),
    );
  if (column !== null && !isStarred) return [column];
  const inward = proof.flatMap(hopsOf).filter(([, to]) => catalog.byUrn.get(to.asset) === asset);
  const [from] = inward.find(([, to]) => to.column === column) ?? inward[0] ?? [];
  const word = (column === null && from?.column) || (from && catalog.byUrn.get(from.asset)?.name);
  return [column, word].filter((one) => typeof one === 'string');
}
