import { isPresent } from '@/engine/base/collections';
import { parseFieldUrn } from './aspects/urn';
import { type ColumnReference, entriesOf, isCalled, readingsOf } from './column-references';
import type { Derivation } from './lineage-table';
import { isColumn } from './place';
import type { CatalogParts } from './sql-lineage';
import type { Asset } from './types';

/** How far each way from a column to a feature is trusted, firmest first. The last has no edge. */
export const BRIDGE_CONFIDENCE = { declared: 1, name: 0.8, dataset: 0.5 } as const;

export const SOURCE_COLUMNS = 'source_columns';

const bridgeOf = (tier: 'declared' | 'name'): Derivation => ({
  kind: 'unknown',
  origin: 'catalog',
  expression: null,
  confidence: BRIDGE_CONFIDENCE[tier],
  via: null,
});

/**
 * DataHub's column lineage ends at the table, since a feature's `sources` are datasets. This adds the edges from
 * columns to features. It follows the SQL, which may be all that gives a table its columns.
 */
export function bridgeFeatures(parts: CatalogParts): void {
  const { assets, columns, lineage } = parts;
  const features = assets.filter(({ kind, presence }) => kind === 'feature' && presence === 'live');
  if (features.length === 0) return;
  // A declaration that names a missing column is broken, and a namesake must not hide that.
  const declared = new Set([...lineage.dangling.values()].map(({ to }) => to.asset));
  for (const { to } of lineage.edges) if (!isColumn(to)) declared.add(to);
  for (const feature of features) {
    const tables = [...lineage.sourcesOf(feature)].filter(({ kind }) => kind === 'dataset');
    const whole = { asset: feature, path: null };
    const entries = entriesOf(feature.customProperties[SOURCE_COLUMNS]);
    for (const source of entries.flatMap((entry) => sourcesNamedBy(entry, tables, parts)))
      lineage.addInferred(source, whole, bridgeOf('declared'), true);

    if (declared.has(feature) || entries.length > 0) continue;
    for (const { asset, name } of tables
      .map((table) => columns.find(table, feature.qualifiedName))
      .filter(isPresent))
      lineage.addInferred({ asset, path: name }, whole, bridgeOf('name'), false);
  }
}

function sourcesNamedBy(
  entry: string,
  tables: readonly Asset[],
  { assets, assetFor, columns }: CatalogParts,
): { asset: Asset; path: string }[] {
  const field = parseFieldUrn(entry);
  if (field) return [assetFor(field.parent)].filter(isPresent).map((asset) => ({ asset, path: field.path }));

  const among = (candidates: readonly Asset[], { table, path }: ColumnReference) =>
    candidates.filter((asset) => table === null || isCalled(asset, table)).map((asset) => ({ asset, path }));
  const readings = readingsOf(entry);
  const own = readings.flatMap((reading) => among(tables, reading));
  const found = own.filter(({ asset, path }) => columns.find(asset, path));
  if (found.length > 0) return found;

  const named = readings.filter(({ table }) => table !== null);
  const [ownTable] = named.flatMap((reading) => among(tables, reading));
  if (ownTable) return [ownTable];
  if (named.length === 0) return own.length === 1 ? own : [];
  const elsewhere = named.flatMap((reading) =>
    among(
      assets.filter((asset) => columns.find(asset, reading.path)),
      reading,
    ),
  );
  return elsewhere.length === 1 ? elsewhere : [];
}
