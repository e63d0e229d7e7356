import { platformOfTable } from '@/engine/catalog/relation';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { speaksSql } from '@/engine/sql/dialects';

/** How an asset comes by its rows, which decides what becomes of a person's once they are deleted upstream. */
export const STORAGES = {
  source: {
    title: 'Source',
    advice: 'Nothing in the catalog fills it. If a loader does, erase them in its source too.',
    isCleared: false,
  },
  seed: {
    title: 'Seed',
    advice: 'dbt loads it from a file. Remove them from the file, or they will come back.',
    isCleared: false,
  },
  loaded: {
    title: 'Loaded',
    advice: 'It is filled from upstream, and may keep rows that are deleted there.',
    isCleared: false,
  },
  incremental: {
    title: 'Incremental',
    advice: 'dbt only adds to it, so it keeps rows that are deleted upstream.',
    isCleared: false,
  },
  snapshot: { title: 'Snapshot', advice: 'It keeps every version of a row for good.', isCleared: false },
  export: {
    title: 'Export',
    advice: 'It lies outside any database, in a file, a stream or an extract, and may keep rows for good.',
    isCleared: false,
  },
  trained: {
    title: 'Trained model',
    advice: 'It keeps what it learned from them until it is trained again.',
    isCleared: false,
  },
  rebuilt: {
    title: 'Rebuilt by dbt',
    advice: 'The next dbt run makes it anew from its sources.',
    isCleared: true,
  },
  refreshed: {
    title: 'Materialized view',
    advice: 'Its next refresh makes it anew from its sources.',
    isCleared: true,
  },
  view: { title: 'View', advice: 'It holds no rows of its own.', isCleared: true },
} satisfies Record<string, { title: string; advice: string; isCleared: boolean }>;

export type Storage = keyof typeof STORAGES;

const MATERIALIZATIONS = new Map<unknown, Storage>([
  ['table', 'rebuilt'],
  ['incremental', 'incremental'],
  ['snapshot', 'snapshot'],
  ['seed', 'seed'],
  ['materialized_view', 'refreshed'],
  ['dynamic_table', 'refreshed'],
]);

export function storageOf(catalog: Catalog, asset: Asset): Storage {
  const { kind, subtype, customProperties, urn, aliases } = asset;
  if (kind === 'model') return 'trained';
  if (/materiali[sz]ed|dynamic table/i.test(subtype ?? '')) return 'refreshed';
  const built = MATERIALIZATIONS.get(customProperties.materialization);
  if (built) return built;
  if (asset.isView || subtype === 'Explore') return 'view';
  const isFilled = catalog.sourcesOf(asset).length > 0;
  if (kind !== 'dataset' || !speaksSql(platformOfTable(asset))) return isFilled ? 'export' : 'source';
  // A DELETE on a view may pass through to its table.
  const isDefinedByQuery = catalog.sqlFacts
    .get(asset)
    ?.some(({ holder }) => [urn, ...aliases].includes(holder));
  if (isDefinedByQuery && !customProperties.materialization && !/table/i.test(subtype ?? '')) return 'view';
  return isFilled ? 'loaded' : 'source';
}

export function acceptsDelete(storage: Storage): boolean {
  return storage !== 'view' && storage !== 'refreshed';
}
