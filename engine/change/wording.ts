import { groupBy, unique } from '@/engine/base/collections';
import { count, formatNumber, listOf } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { SiteKind } from '@/engine/catalog/dbt/site';
import type { AssetKind } from '@/engine/catalog/types';
import type { Affected, CoverageTerm, Effect, Verdict } from './review';

export type Assets = ReadonlyMap<string, Pick<AssetSummary, 'kind' | 'name'>>;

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

const NOUNS: Record<AssetKind | 'ephemeral', string> = {
  dataset: 'table',
  ephemeral: 'ephemeral model',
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

/** "12 tables, 2 charts and 1 test". Columns are counted only where one table has them all: "3 columns of orders". */
export function countPlaces(affected: readonly Affected[], assets: Assets): string {
  const places = affected.filter(({ site }) => !site);
  const kinds = affected.flatMap(({ site }) => site?.kind ?? []);
  const sites = [...groupBy(kinds, nounOfSite).values()].map((some) =>
    count(some.length, ...SITE_NOUNS[some[0] as SiteKind]),
  );
  const byKind = groupBy(places, ({ asset, isEphemeral }) =>
    isEphemeral ? 'ephemeral' : assets.get(asset)?.kind,
  );
  const parts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const some = byKind.get(kind as keyof typeof NOUNS) ?? [];
    const [first, ...others] = unique(some.map(({ asset }) => asset));
    if (first === undefined) return [];
    return others.length === 0 && some.every(({ column }) => column !== null)
      ? `${count(some.length, 'column')} of ${assets.get(first)?.name}`
      : count(others.length + 1, noun);
  });
  return listOf([...parts, ...sites], Infinity);
}

/** Rounded down, so that only whole coverage reads as 100%. */
export function percentOf(share: number): string {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}

/** "31 of 35 expected assets are visible". */
export function describeTerm({ name, label, counted, of, share, parts = [] }: CoverageTerm): string {
  if (parts.length > 1 && counted < of) {
    const each = parts.map(
      (part) => `${formatNumber(part.counted)} of ${formatNumber(part.of)} for ${part.holds}`,
    );
    return `${formatNumber(counted)} of ${formatNumber(of)} ${label}: ${listOf(each)}, which weigh the same`;
  }
  if (of > 0) return `${formatNumber(counted)} of ${formatNumber(of)} ${label}`;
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

/** Why someone is told of assets that they do not own, if they own none of them. */
export function inheritedRole(assets: readonly (AssetSummary | undefined)[]): string | null {
  const [role, ...others] = new Set(assets.map((asset) => asset?.ownersInheritedAs));
  if (!role || others.includes(undefined)) return null;
  return others.length === 0 ? `inherited, as ${role}` : 'inherited';
}
