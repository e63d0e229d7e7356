import { groupBy, memoizeWeakly } from '@/engine/base/collections';
import { platformKey } from '@/engine/catalog/platforms';
import type { Asset, AssetKind, Catalog } from '@/engine/catalog/types';
import { HOLDINGS, type Holding, type Platform } from '@/engine/policy/change-policy';
import { speaksSql } from '@/engine/sql/dialects';
import { assetsOn } from './inventory';
import type { CoverageTerm } from './review';

const HOLDING_OF: Record<AssetKind, Holding> = {
  dataset: 'tables',
  job: 'tables',
  chart: 'reports',
  dashboard: 'reports',
  metric: 'reports',
  feature: 'models',
  model: 'models',
  deployment: 'models',
};

/**
 * How much of the inventory is visible. Tables, reports and models each weigh the same, however many there are:
 * a few dashboards beside a thousand tables may still be all that people see.
 */
export function assetTerm(catalog: Catalog, platforms: readonly Platform[]): CoverageTerm {
  const tallies = groupBy(
    platforms.map((platform) => tallyOf(catalog, platform)).filter(({ of }) => of > 0),
    ({ holds }) => holds,
  );
  const parts = HOLDINGS.flatMap((holds) => {
    const own = tallies.get(holds);
    return own ? { holds, ...sumOf(own) } : [];
  });
  const mean = parts.reduce((sum, { counted, of }) => sum + counted / of, 0) / parts.length;
  return {
    name: 'assets',
    label: 'expected assets are visible',
    ...sumOf(parts),
    share: parts.length > 0 ? mean : Number(platforms.length > 0),
    parts,
  };
}

type Part = NonNullable<CoverageTerm['parts']>[number];

function sumOf(parts: readonly Part[]): Pick<Part, 'counted' | 'of'> {
  return {
    counted: parts.reduce((sum, { counted }) => sum + counted, 0),
    of: parts.reduce((sum, { of }) => sum + of, 0),
  };
}

/** Remembered, since a pull request asks once for each of its changes. */
const holdingsAmong = memoizeWeakly(
  (assets: readonly Asset[]) => new Set(assets.map(({ kind }) => HOLDING_OF[kind])),
);

function tallyOf(catalog: Catalog, platform: Platform): Part {
  const { name, connected, expectedAssets } = platform;
  const visible = assetsOn(catalog, name);
  const of = expectedAssets ?? Math.max(visible.length, connected ? 0 : 1);
  const seen = holdingsAmong(visible);
  // A reporting tool's data sources are datasets too, and exist for its reports.
  const holds = platform.holds ?? HOLDINGS.findLast((holding) => seen.has(holding)) ?? presumed(platform);
  return { holds, of, counted: connected ? Math.min(visible.length, of) : 0 };
}

/** With nothing to look at, what hosts consumers and is no database is taken for a reporting tool. */
function presumed({ name, hostsConsumers }: Platform): Holding {
  return hostsConsumers === false || speaksSql(platformKey(name)) ? 'tables' : 'reports';
}
