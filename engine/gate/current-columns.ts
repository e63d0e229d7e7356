import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { ownColumnsOf } from '@/engine/change/diff-schema';
import { readingsOf } from '@/engine/change/impact/readings';
import { walk } from '@/engine/graph/walk';

/** The columns that an asset has once it is built. */
export function createColumnReader(catalog: Catalog): (asset: Asset) => Column[] {
  const gone = unselectedColumnsOf(catalog);
  return (asset) => ownColumnsOf(asset).filter((column) => !gone.has(column));
}

/**
 * A catalog.json may be older than the SQL beside it, so a column that a dbt model no longer selects
 * is gone, and so is its copy under a star.
 */
export function unselectedColumnsOf(catalog: Catalog): Set<Column> {
  const readings = readingsOf(catalog);
  const unselected: Column[] = [];
  const heirs = new Map<Column, Column[]>();
  for (const [asset, facts] of catalog.sqlFacts) {
    if (asset.subtype !== 'Model' || !asset.customProperties.read_from || readings.whyUnparsed(asset))
      continue;
    const outputs = facts.flatMap((statement) => statement.outputs);
    const selected = new Set(outputs.map(({ column }) => column.name));
    const isSelected = ({ name }: Column): boolean =>
      selected.has(name) || selected.has(name.split('.')[0] ?? '');
    unselected.push(...asset.columns.filter((column) => !isSelected(column)));
    for (const { column, starred } of outputs)
      for (const source of starred()) heirs.set(source, [...(heirs.get(source) ?? []), column]);
  }
  return new Set(walk(unselected, (column) => heirs.get(column) ?? []).keys());
}
