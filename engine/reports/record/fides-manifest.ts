import { stringify } from 'yaml';
import { compareText, groupBy } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { pathOf } from '@/engine/catalog/asset-summary';
import { platformName } from '@/engine/catalog/platforms';
import { platformOfTable } from '@/engine/catalog/relation';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { membershipOf } from '@/engine/record/membership';

/** The one category that Fideslang lacks. */
const TRADE_UNION = {
  fides_key: 'user.demographic.trade_union_membership',
  name: 'Trade union membership',
  description: 'Whether a person belongs to a trade union.',
  parent_key: 'user.demographic',
};

/** The tables that hold personal data, as Fides datasets: https://ethyca.github.io/fideslang/resources/dataset/ */
export function fidesManifest(catalog: Catalog, policy: Policy): string {
  const { personal } = membershipOf(catalog, policy);
  const categories = new Map([...personal.values()].flat().map(({ column, category }) => [column, category]));
  const schemas = [...groupBy(personal.keys(), schemaOf)].sort(([a], [b]) => compareText(a, b));
  const spellings = groupBy(schemas, ([name]) => keyOf(name));

  const dataset = schemas.map(([name, tables]) => {
    const namesakes = groupBy(tables, (table) => table.name);
    return {
      fides_key:
        spellings.get(keyOf(name))?.length === 1
          ? keyOf(name)
          : `${keyOf(name)}_${digestOf(name).slice(0, 8)}`,
      name,
      collections: tables
        .toSorted((a, b) => compareText(a.urn, b.urn))
        .map((table) => ({
          name: namesakes.get(table.name)?.length === 1 ? table.name : table.qualifiedName,
          fields: table.columns.map((column) => ({
            name: column.name,
            ...(categories.has(column) && { data_categories: [categories.get(column)] }),
          })),
        })),
    };
  });
  const isExtended = [...categories.values()].some((category) => category === TRADE_UNION.fides_key);
  // Fides reads YAML 1.1, in which a bare `no` or `2024` is no name.
  return stringify(
    { ...(isExtended && { data_category: [TRADE_UNION] }), dataset },
    { version: '1.1', lineWidth: 0 },
  );
}

function schemaOf(table: Asset): string {
  const environment = table.environment && table.environment !== 'PROD' && `(${table.environment})`;
  return [platformName(platformOfTable(table)), pathOf(table).join('.'), environment]
    .filter(Boolean)
    .join(' ');
}

function keyOf(name: string): string {
  return (
    name
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '_')
      .replace(/^_|_$/g, '') || 'dataset'
  );
}
