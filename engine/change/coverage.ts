import { isPresent, unique, uniqueBy } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { homesOf, mention } from '@/engine/catalog/asset-summary';
import { isCalled } from '@/engine/catalog/column-references';
import { assetOf, isColumn } from '@/engine/catalog/place';
import { platformKey, platformName } from '@/engine/catalog/platforms';
import type { Asset, Catalog, Edge, Vertex } from '@/engine/catalog/types';
import type { AcceptedBlindSpot, Platform } from '@/engine/policy/change-policy';
import { isInForce } from '@/engine/policy/exception-policy';
import type { Policy } from '@/engine/policy/policy';
import { type DamageGap, damageGaps } from './damage-gaps';
import { readingsOf } from './impact/readings';
import type { Impact } from './impact/trace-impact';
import { assetsOn, mayRead } from './inventory';
import { missingSqlGaps } from './missing-sql';
import { queriedGaps } from './queried-gaps';
import type { Coverage, CoverageGap, CoverageTerm } from './review';
import { assetTerm } from './visible-assets';

const NO_INVENTORY: CoverageGap = {
  kind: 'no-inventory',
  reason: 'The policy lists no platforms, so nothing says that the catalog holds every consumer.',
  remedy:
    'Confirm the inventory of platforms: in the console, or with `lineament policy --policy FILE --inventory --from SRC`.',
};

/** Finds the policy's acceptance, still in force, of a dark platform or of an asset whose reads are unknown. */
export function acceptanceOf(
  { acceptedBlindSpots }: Policy,
  subject: Asset | string,
  now: number,
  kind?: CoverageGap['kind'],
): AcceptedBlindSpot | undefined {
  const platforms = typeof subject === 'string' ? [subject] : homesOf(subject);
  const covers = ({ platform, asset }: AcceptedBlindSpot): boolean =>
    asset === undefined
      ? platforms.some((name) => platformKey(name) === platformKey(platform ?? ''))
      : typeof subject !== 'string' && isCalled(subject, asset);
  // Accepting what an asset reads says nothing of who queries it.
  const fits = ({ only }: AcceptedBlindSpot): boolean => (only ? only === kind : kind !== 'queried');
  return acceptedBlindSpots.find((entry) => fits(entry) && covers(entry) && isInForce(entry, now));
}

/**
 * How much of what could be affected is visible. `exposed` are the impacts that an unseen consumer would share.
 * Without any, as when a type only widens, no blind spot matters but those in `more`.
 */
export function coverageOf(
  catalog: Catalog,
  policy: Policy,
  exposed: readonly Impact[],
  now: number,
  more: readonly DamageGap[] = [],
): Coverage {
  const hits = exposed.flatMap((impact) => [...impact.passes, ...impact.hits]);
  const reached = unique(hits.map(({ at }) => assetOf(at)));
  const edges = unique(hits.map(({ edge }) => edge).filter(isPresent));
  const sum = (side: 'traced' | 'all'): number =>
    exposed.reduce((total, { readers }) => total + readers[side], 0);
  const terms = [
    assetTerm(catalog, policy.platforms),
    term('consumers', 'consumers show which columns they use', sum('traced'), sum('all')),
    term('edges', 'edges are parsed, not inferred', edges.filter(isParsed).length, edges.length),
  ];

  const tables = reached.filter(({ kind }) => kind === 'dataset');
  const downstream = unique(
    exposed.flatMap((impact) => impact.hits.flatMap(({ at, site }) => (site ? [] : assetOf(at)))),
  );
  const near = new Set([...reached, ...tables.flatMap((table) => readingsOf(catalog).tablesReading(table))]);
  const damage = exposed.length > 0 ? damageGaps(catalog, (asset) => near.has(asset)) : [];
  const withoutSql = (isAccepted: boolean): Asset[] =>
    hits.filter((hit) => hit.lacksSql && isAccepted === Boolean(hit.isAccepted)).map(({ at }) => assetOf(at));
  const gaps = [
    ...uniqueBy([...more, ...damage], ([{ asset, reason }]) => `${asset} ${reason}`),
    ...missingSqlGaps(withoutSql(true)),
    ...policy.platforms.map((platform) => [platformGap(catalog, platform, tables), platform.name] as const),
    ...downstream.map((step) => [opaqueGap(catalog, step), step] as const),
    ...queriedGaps(catalog, exposed.flatMap(changedBy), now),
  ];
  const isUnlisted = exposed.length > 0 && policy.platforms.length === 0;
  const coverage: Coverage = {
    score: terms.reduce((product, { share }) => product * share, 1),
    terms,
    blindSpots: isUnlisted ? [NO_INVENTORY] : [],
    doubts: missingSqlGaps(withoutSql(false)).map(([gap]) => gap),
    accepted: [],
  };
  for (const [gap, subject] of gaps) {
    const acceptance = gap && subject && acceptanceOf(policy, subject, now, gap.kind);
    if (gap && acceptance)
      coverage.accepted.push({ ...gap, acceptedBecause: acceptance.reason, until: acceptance.until });
    else if (gap) coverage[gap.kind === 'queried' ? 'doubts' : 'blindSpots'].push(gap);
  }
  return coverage;
}

/** The places that a query would find changed: the change's own, and those that a star passes it to. */
function changedBy({ passes, isGentle }: Impact): Vertex[] {
  return isGentle ? [] : passes.map(({ at }) => at);
}

/** SQL over a known schema shows it, or the catalog gives its expression, or a report names the column that it reads. */
function isParsed({ kind, origin, confidence, to }: Edge): boolean {
  if (origin === 'sql') return confidence === 1;
  return kind !== 'unknown' || (!isColumn(to) && confidence === 1);
}

function term(name: CoverageTerm['name'], label: string, counted: number, of: number): CoverageTerm {
  return { name, label, counted, of, share: of === 0 ? 1 : counted / of };
}

function platformGap(catalog: Catalog, platform: Platform, tables: readonly Asset[]): CoverageGap | null {
  const { name, connected, hostsConsumers, expectedAssets, reads } = platform;
  if (hostsConsumers === false || !tables.some((table) => mayRead(platform, table))) return null;
  const title = platformName(name);
  if (connected) {
    if (!hostsConsumers || expectedAssets === 0 || assetsOn(catalog, name).length > 0) return null;
    return {
      ...{ kind: 'missing-assets', platform: name },
      reason: `${title} hosts consumers and is listed as connected, but this catalog holds none of its assets.`,
      remedy: `Ingest ${title}, or add the source that holds it with --from.`,
    };
  }
  const size = expectedAssets ? ` (${count(expectedAssets, 'asset')} expected)` : '';
  return {
    ...{ kind: 'dark-platform', platform: name },
    reason: `${title} hosts consumers${reads?.length ? ` of ${listOf(reads)}` : ''} and is not connected${size}.`,
    remedy: `Ingest ${title} with its lineage, then mark it as connected in the policy.`,
  };
}

function opaqueGap(catalog: Catalog, step: Asset): CoverageGap | null {
  const why = readingsOf(catalog).whyOpaque(step);
  if (!why) return null;
  return {
    ...{ kind: 'opaque-step', asset: step.urn },
    reason: `${mention(step)} is an opaque step downstream. ${why}`,
    remedy: `Declare the column lineage of ${mention(step)} in the catalog, or give it SQL that can be read.`,
  };
}
