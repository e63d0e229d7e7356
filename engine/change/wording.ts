import { groupBy, unique } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { SiteKind } from '@/engine/catalog/dbt/site';
import { platformName } from '@/engine/catalog/platforms';
import type { AssetKind } from '@/engine/catalog/types';
import type { Affected, Coverage, CoverageGap, CoverageTerm, Effect, Verdict } from './review';

type Assets = ReadonlyMap<string, Pick<AssetSummary, 'kind' | 'name'>>;

export const VERDICT_TITLES: Record<Verdict, string> = {
  safe: 'Safe',
  breaking: 'Breaking',
  'cannot-tell': 'Cannot tell',
};

export const EFFECT_TITLES: Record<Effect, string> = {
  'hard-break': 'Hard break',
  'silent-break': 'Silent break',
  unconfirmed: 'Unconfirmed',
};

const NOUNS: Record<AssetKind, string> = {
  dataset: 'table',
  job: 'job',
  chart: 'chart',
  dashboard: 'dashboard',
  metric: 'metric',
  feature: 'feature',
  model: 'model',
  deployment: 'deployment',
};

const SITE_NOUNS: Record<SiteKind, [one: string, many?: string]> = {
  test: ['test'],
  'unit-test': ['unit test'],
  analysis: ['analysis', 'analyses'],
  hook: ['hook'],
  setting: ['setting'],
  'incremental-branch': ['incremental branch', 'incremental branches'],
  'jinja-query': ['query in Jinja', 'queries in Jinja'],
  'semantic-model': ['field of a semantic model', 'fields of semantic models'],
  metric: ['metric'],
  'saved-query': ['saved query', 'saved queries'],
  contract: ['contract'],
  'schema-change-fails': ['incremental model'],
  'schema-change-ignored': ['incremental model'],
  'kept-table': ['table with history', 'tables with history'],
  'synced-table': ['incremental model'],
  'promised-model': ['published model'],
  'public-model': ['published model'],
  jinja: ['piece of Jinja', 'pieces of Jinja'],
  macro: ['macro call'],
};

export function nounOfSite(kind: SiteKind): string {
  return SITE_NOUNS[kind][0];
}

/** "3 columns of margin_report, 2 charts and 1 dashboard". A table that is hit whole stands for its columns. */
export function countPlaces(affected: readonly Affected[], assets: Assets): string {
  const places = affected.filter(({ site }) => !site);
  const kinds = affected.flatMap(({ site }) => site?.kind ?? []);
  const sites = [...groupBy(kinds, nounOfSite).values()].map((some) =>
    count(some.length, ...SITE_NOUNS[some[0] as SiteKind]),
  );
  const wholes = unique(places.filter(({ column }) => column === null).map(({ asset }) => asset));
  const whole = new Set(wholes);
  const columns = places.filter(({ column, asset }) => column !== null && !whole.has(asset));
  const tables = unique(columns.map(({ asset }) => asset));
  const where =
    tables.length === 1 ? `of ${assets.get(tables[0] ?? '')?.name}` : `in ${count(tables.length, 'table')}`;
  const byKind = groupBy(wholes, (urn) => assets.get(urn)?.kind);
  const parts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const amount = byKind.get(kind as AssetKind)?.length;
    return amount ? count(amount, kind === 'dataset' && columns.length > 0 ? 'whole table' : noun) : [];
  });
  return listOf(
    [...(columns.length > 0 ? [`${count(columns.length, 'column')} ${where}`] : []), ...parts, ...sites],
    Infinity,
  );
}

/** The answer in plain words. `subject` opens it, as in "Dropping orders.total". */
export function summarize(
  subject: string,
  affected: readonly Affected[],
  coverage: Coverage,
  assets: Assets,
): string {
  const having = (effect: Effect): Affected[] =>
    affected.filter((place) => place.effect === effect && !place.isAccepted);
  const [hard, unconfirmed] = [having('hard-break'), having('unconfirmed')];
  // A copy holds the changed value faithfully. The harm is done where something is made of it.
  const computed = having('silent-break').filter(
    ({ isCopy, column, site }) => !isCopy && !site && column !== null,
  );
  const silent = having('silent-break').filter(({ isCopy }) => !isCopy || computed.length === 0);
  const copies = having('silent-break').length - silent.length;

  const isPartial = coverage.blindSpots.length > 0;
  const tally = (places: Affected[]): string =>
    `${isPartial ? 'at least ' : ''}${countPlaces(places, assets)}`;
  const harms = [
    hard.length > 0 && `breaks ${tally(hard)}`,
    silent.length > 0 && `silently breaks ${tally(silent)}`,
  ].filter(Boolean);
  const isSafe = !isPartial && unconfirmed.length === 0;
  return [
    harms.length > 0
      ? `${subject} ${harms.join(', and ')}${copies > 0 ? `, through ${count(copies, 'copy', 'copies')}` : ''}.`
      : `${subject} breaks nothing${isSafe ? '' : ' that is visible, but it may still be unsafe'}.`,
    unconfirmed.length > 0 &&
      `It may ${harms.length > 0 ? 'also ' : ''}affect ${countPlaces(unconfirmed, assets)}, which lineage cannot confirm.`,
    isPartial && describeDarkness(coverage.blindSpots, assets),
  ]
    .filter(Boolean)
    .join(' ');
}

function describeDarkness(gaps: readonly CoverageGap[], assets: Assets): string {
  const names = gaps.flatMap(({ platform, asset }) =>
    platform ? platformName(platform) : (assets.get(asset ?? '')?.name ?? []),
  );
  return [
    names.length > 0 && `Nothing can be seen inside ${listOf(names)}.`,
    gaps.some(({ kind, asset }) => kind === 'malformed-record' && !assets.has(asset ?? '')) &&
      'A malformed record may hide a downstream asset.',
    gaps.some(({ kind }) => kind === 'no-inventory') &&
      'No inventory of platforms has been confirmed, so tools outside the catalog may also read it.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Rounded down, so that only whole coverage reads as 100%. */
export function percentOf(share: number): string {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}

/** "31 of 35 expected assets are visible". */
export function describeTerm({ name, label, counted, of, share }: CoverageTerm): string {
  if (of > 0) return `${counted.toLocaleString('en-US')} of ${of.toLocaleString('en-US')} ${label}`;
  if (name === 'assets')
    return share === 0 ? 'no inventory says how many assets to expect' : 'no assets are expected';
  return `no ${name} to count`;
}

/** A bare column says no more than the sentence beside it. */
export function telling(expression: string | null): expression is string {
  return expression !== null && !/^[\w."`]+$/.test(expression);
}

/** "orders, Promotions (2 of that name) and 3 more". */
export function namesOfAssets(urns: readonly string[], assets: Assets): string {
  const names = [...groupBy(urns, (urn) => assets.get(urn)?.name ?? urn)];
  return listOf(
    names.map(([name, { length }]) => (length === 1 ? name : `${name} (${length} of that name)`)),
    5,
  );
}
