import { compareText, groupBy } from '@/engine/base/collections';
import { parseDuration } from '@/engine/base/duration';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { createSlaReader, type Sla } from './sla';

export interface Staleness {
  asset: Asset;
  /** The strictest promise that it breaks, or else the strictest advice. */
  sla: Sla;
  changedAt: number;
  judgedAt: number;
}

/** Why a table's freshness cannot be told. */
export type Unknown = 'no-sla' | 'unreadable-sla' | 'no-timestamp' | 'undated-source' | 'old-source';

export type Verdict = Staleness | 'fresh' | Unknown;

const NUMBER_SUFFIX = /(?<![\d_/-])[\d_/-]*\d$/;
const DATE_SUFFIX = /(?<!\d)(?:19|20)\d\d(?:[-_/]?\d\d){0,3}$/;

/** `now` is the catalog's own time, unless somebody gave another. */
export function createJudge(catalog: Catalog, policy: Policy, now: number | null): (asset: Asset) => Verdict {
  const slasOf = createSlaReader(policy);
  const grace = parseDuration(policy.freshness.grace) ?? 0;
  const givenTime = now === catalog.takenAt ? null : now;

  return (asset) => {
    const slas = slasOf(asset);
    if (slas === 'unreadable') return 'unreadable-sla';
    const [sla] = slas;
    if (!sla) return 'no-sla';
    if (!asset.lastChange) return 'no-timestamp';
    const { at: changedAt, observedAt } = asset.lastChange;
    const judgedAt = givenTime ?? observedAt;
    if (judgedAt === null) return 'undated-source';

    const isPast = ({ limit }: Sla, time: number): boolean => time - changedAt > limit + grace;
    if (!isPast(sla, judgedAt)) return isPast(sla, now ?? judgedAt) ? 'old-source' : 'fresh';
    const broken = slas.find((each) => !each.isAdvisory && isPast(each, judgedAt));
    return { asset, sla: broken ?? sla, changedAt, judgedAt };
  };
}

/** Leaves out the tables that nobody loads any more: deprecated ones, and date shards that a later one follows. */
export function stillLoaded(tables: readonly Asset[]): Asset[] {
  const series = groupBy(
    tables.filter(({ qualifiedName }) => NUMBER_SUFFIX.test(qualifiedName)),
    ({ platform, environment, qualifiedName }) =>
      `${platform} ${environment} ${qualifiedName.replace(NUMBER_SUFFIX, '')}`,
  );
  const closed = new Set(
    [...series.values()]
      // Beside `store_7`, `store_2019` is a number and no year.
      .filter((shards) => shards.every(({ qualifiedName }) => DATE_SUFFIX.test(qualifiedName)))
      .flatMap((shards) => shards.sort((a, b) => compareText(b.qualifiedName, a.qualifiedName)).slice(1)),
  );
  return tables.filter((table) => !table.deprecation && !closed.has(table));
}
