import { groupBy, memoize, memoizeWeakly, unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { homesOf } from '@/engine/catalog/asset-summary';
import { platformName } from '@/engine/catalog/platforms';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { readingsOf } from './impact/readings';
import type { CoverageGap } from './review';

// Column lineage says where a table's values come from. Only its SQL says which columns pick its rows.

/** The reader of a table, or what a job makes of it, where no SQL shows how the table is used. */
export function tablesWithoutSql(catalog: Catalog, table: Asset, reader: Asset): Asset[] {
  // A report's fields and a feature's sources are all that they read.
  return (reader.kind === 'job' ? readingsOf(catalog).readersOf(reader) : [reader]).filter(
    (made) => made.kind === 'dataset' && made !== table && !hasSqlOver(catalog, table, made),
  );
}

function hasSqlOver(catalog: Catalog, table: Asset, reader: Asset): boolean {
  const readings = readingsOf(catalog);
  if (readings.whyUnparsed(reader) || readings.factsOf(reader).length === 0) return false;
  // A table may be filled by several statements, of which the catalog holds only some.
  const sources = sourcesIn(catalog)(reader);
  return sources.inSql.has(table) || !sources.stated.has(table) || isInlined(table);
}

/** The SQL of its readers holds its own, and so names its sources instead. */
function isInlined({ customProperties }: Asset): boolean {
  return customProperties.materialization === 'ephemeral';
}

const sourcesIn = memoizeWeakly((catalog: Catalog) =>
  memoize((reader: Asset) => {
    const facts = readingsOf(catalog).factsOf(reader);
    const named = facts.flatMap(({ references }) => references.map(({ column }) => column));
    const starred = facts.flatMap(({ outputs }) => outputs.flatMap((output) => output.starred()));
    const edges = reader.columns.flatMap((column) => catalog.edgesInto(column));
    const inferred = edges.filter(({ origin }) => origin === 'sql').map(({ from }) => from);
    return {
      inSql: new Set([...named, ...starred, ...inferred].map(({ asset }) => asset)),
      stated: new Set(edges.map(({ from }) => from.asset)),
    };
  }),
);

/** One for each platform, since that is where SQL is ingested and where the policy accepts its lack. */
export function missingSqlGaps(readers: readonly Asset[]): [CoverageGap, Asset][] {
  const homeOf = (asset: Asset): string => homesOf(asset).find((name) => name !== 'dbt') ?? asset.platform;
  return [...groupBy(unique(readers), homeOf)].map(([platform, assets]) => {
    const [has, it] = assets.length === 1 ? ['has', 'it'] : ['have', 'they'];
    const gap: CoverageGap = {
      kind: 'missing-sql',
      platform,
      reason: `On ${platformName(platform)}, ${listOf(assets.map(({ name }) => name))} ${has} column lineage but no SQL that can be read, so ${it} may filter or join on any column.`,
      remedy: `Ingest the SQL, or look for the column in it yourself. To rely on column lineage alone, add { platform: ${platform}, only: missing-sql, reason, until } to acceptedBlindSpots in the policy.`,
    };
    return [gap, assets[0] as Asset];
  });
}
